const PADDING = '&zwnj;&nbsp;'.repeat(40);
export const TRACKED = `https://click.acme.example/ls/click?upn=${'u001.Zx9'.repeat(30)}&id=40`;

/** A button as buttons.cm makes it: VML for Outlook, and a link for the rest. */
const bulletproof = (label: string, href: string) => `<div><!--[if mso]>
  <v:roundrect xmlns:v="urn:schemas-microsoft-com:vml" href="${href}" style="height:40px;width:200px;" arcsize="10%" fillcolor="#0b57d0">
    <w:anchorlock/>
    <center style="color:#ffffff;font-size:13px;">${label}</center>
  </v:roundrect>
<![endif]--><a href="${href}" title="${label}"
style="background-color:#0b57d0;border-radius:4px;color:#ffffff;display:inline-block;line-height:40px;text-align:center;text-decoration:none;width:200px;mso-hide:all;">${label}</a></div>`;

/** Shaped like MJML's output. */
export const MARKETING_MAIL = `<!doctype html>
<html xmlns:v="urn:schemas-microsoft-com:vml">
<head>
  <title>40% off at Acme</title>
  <!--[if !mso]><!--><meta http-equiv="X-UA-Compatible" content="IE=edge"><!--<![endif]-->
  <style type="text/css">body { margin:0 } @media (max-width:480px) { .column { width:100% } }</style>
  <!--[if mso]><noscript><xml><o:OfficeDocumentSettings><o:PixelsPerInch>96</o:PixelsPerInch></o:OfficeDocumentSettings></xml></noscript><![endif]-->
</head>
<body style="background-color:#f4f4f4;">
  <div style="display:none;font-size:1px;max-height:0px;opacity:0;overflow:hidden;">Save 40% until Friday${PADDING}</div>
  <!--[if mso | IE]><table align="center" width="600"><tr><td><![endif]-->
  <table role="presentation" align="center" bgcolor="#ffffff" cellpadding="12" style="max-width:600px"><tbody>
    <tr><td style="font-size:0px"><a href="https://acme.example/" target="_blank">
      <img alt="Acme" src="https://acme.example/logo.png" width="120" />
    </a></td></tr>
    <tr><td><img src="https://acme.example/hero.png" alt='Spring sale: 40% off' width="600"></td></tr>
    <tr><td><h1>Spring sale</h1>
      <p>Hi&nbsp;Sam, all plans are <b>40% off</b> [for new teams].
        Please read the <a class="terms" href="https://acme.example/terms?v=2&amp;l=en">full terms</a> before you order.</p></td></tr>
    <tr><td>${bulletproof('Get 40% off', 'https://acme.example/buy')}</td></tr>
    <tr><td>${bulletproof('Book a demo', 'https://acme.example/demo')}</td></tr>
    <tr><td><a href="${TRACKED.replace('&', '&amp;')}"><h2>What is new</h2><p>Our year in review</p></a></td></tr>
    <tr><td>Questions? Write to <a href="mailto:help@acme.example">help@acme.example</a>.</td></tr>
    <tr><td style="color:#666"><a href="{{ unsubscribe_url }}" clicktracking=off>Unsubscribe</a> | <a href='https://acme.example/prefs'><u>Preferences</u></a></td></tr>
  </tbody></table>
  <!--[if mso | IE]></td></tr></table><![endif]-->
</body>
</html>`;
