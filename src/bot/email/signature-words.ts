export const oneOf = (words: string): RegExp =>
  new RegExp(`^(?:${words.trim().split(/\s+/).join('|')})$`, 'iu');

export const ROLE = oneOf(`
  c[efimopt]o ciso cro chro [sea]?vp md gm pm pa ea president chair(?:man|woman|person)? founder co-?founder owner partner
  director manager head lead leader chief officer principal associate assistant executive counsel attorney solicitor
  barrister lawyer paralegal engineer developer architect scientist researcher analyst consultant specialist strategist
  coordinator administrator supervisor editor writer copywriter producer designer advis[eo]r representative professor
  lecturer accountant controller treasurer secretary auditor recruiter planner buyer broker agent technician intern
  handler candidate student fellow trustee surveyor underwriter nurse teacher liaison
  geschäftsführer(?:in)? \\p{L}*leiter(?:in)? prokurist(?:in)? referent(?:in)? rechtsanw[aä]lt(?:in)? vorstand
  directeur directrice responsable chef gérante? chargée? juriste avocate? présidente? associée? ingénieure? conseill[eè]re?
  gerente directora? jef[ea] coordinadora? abogad[oa] soci[oa] diretora? coordenadora? advogad[oa] analista consultora?
  direttore direttrice responsabile avvocato amministratore \\p{L}*manager hoofd \\p{L}*adviseur \\p{L}*medewerker jurist(?:in)?
  advocaat eigenaar \\p{L}*leider leitung \\p{L}*berater(?:in)? inhaber(?:in)? vd`);

/** These may stand alone under a name. */
export const DEPARTMENT = oneOf(`
  sales marketing legal finance operations product communications compliance engineering procurement purchasing
  accounts accounting hr human resources customer client success services? support business development relations affairs
  public corporate partnerships design research department dept team division emea apac latam dach americas europe
  vertrieb einkauf recht kommunikation personal finanzen juridique ventes achats communication commerciale? ressources humaines
  ventas compras comercial comunicación finanzas recursos humanos vendas comunicação jurídic[oa] financeir[oa] operações
  vendite acquisti comunicazione legale verkoop inkoop communicatie juridische zaken financiën`);

/** These count only beside a role: alone, "Security Risk" or "New Pricing" is a remark. */
export const SPECIALITY = oneOf(`
  senior sr junior jr vice deputy managing general regional national international global group staff key technical
  financial operating commercial creative digital strategic enterprise account project programm?e? brand content growth
  revenue demand generation field channel media social pr it information technology data software systems security
  privacy protection risk quality assurance regulatory policy tax audit investment investor people talent acquisition
  office supply chain logistics strategy innovation experience engagement campaigns? events? pricing contracts?
  category company solutions platform ux art editorial community personal medical clinical internal external north south
  east west central america asia pacific uk us mid-market smb b2b ii iii sustainability générale?
  adjointe? clientèle comptes grands projets? cuentas proyectos contas projetos geral generale delegato algemeen commercieel`);

export const LEGAL_FORM = oneOf(
  'ltd limited inc llc llp lp plc corp corporation co company gmbh ag kg se bv nv ab as oy sa sarl sas srl spa pty ltda lda sl b\\.v s\\.a s\\.l',
);

/** What may follow a company's own name. */
export const TRADE = oneOf(`
  group holdings partners associates traders trading industries international global systems solutions technologies
  technology software labs studios? media consulting capital ventures bank insurance logistics health healthcare energy
  foods retail manufacturing services university agency law council trust foundation hospital college institute`);

export const STREET = oneOf(`
  street st road rd avenue ave lane ln boulevard blvd drive dr way place square court park parkway plaza house tower
  building wharf quay terrace row broadway`);

export const CONTACT_LABEL = oneOf(`
  [tmewfpodc] tel telefon telephone tél ph phone mob mobile mobil cell fax dd ddi direct dial line office main work ext
  email e-mail mail web website linkedin twitter instagram facebook youtube x tiktok github xing blog pronouns
  telefone teléfono telefono telefoon portable móvil celular mobiel courriel whatsapp skype 電話 携帯`);

export const LETTERS_AFTER_NAME = oneOf(
  'dr prof phd mba cpa cfa esq jd msc bsc llm pmp aca acca fca cima cipd mrics frics ceng cissp md rn',
);

/** Short names that do not begin as the full one does. */
export const NICKNAMES: Record<string, RegExp> = {
  robert: oneOf('bob bobby'),
  william: oneOf('bill billy liam'),
  james: oneOf('jim jimmy'),
  john: oneOf('jack'),
  joseph: oneOf('joe'),
  michael: oneOf('mike'),
  thomas: oneOf('tom'),
  anthony: oneOf('tony'),
  edward: oneOf('ted eddie'),
  andrew: oneOf('drew'),
  elizabeth: oneOf('liz beth'),
  margaret: oneOf('meg maggie'),
  rebecca: oneOf('becky'),
  susan: oneOf('sue'),
  catherine: oneOf('kate katie'),
  victoria: oneOf('tori'),
};

/** Words that mark a remark, and so never count as a name or a place. */
export const REMARK = oneOf(`
  p\\.?p?\\.?s nb note not no never don't if unless until once when after before first only but except without pending
  subject provided assuming conditional(?:ly)? awaiting wait hold stop must should need(?:s|ed)? please ask check call cc bcc
  change fix remove add drop send use make see to is are wrong draft later tomorrow maybe perhaps sorry
  (?:mon|tues|wednes|thurs|fri)day ok okay confirms? agrees?
  approv\\p{L}* reject\\p{L}* sign-?off required review outstanding missing exclud\\p{L}* though however also still yet
  blocker major minor nit nicht nur aber wenn`);

/** Words by which a line inside a signature is about the draft after all. */
export const ABOUT_THE_DRAFT = new RegExp(
  `[%€$£]|(?<![\\p{L}/.@-])(?:${`
    p\\.?p?\\.?s nb btw draft paragraph sentence wording typo prices? pricing discount figures? numbers tb[cd] wrong
    wait hold stop until till unless except minus barring pending contingent provided assuming beforehand tentativ\\w+ provisional\\w*
    only.(?:if|after|when|once) subject.to (?:do.not|don['’]t|not).(?:send|approve)\\w* not.(?:yet|before) before.(?:sending|it|you)
    but reject\\w* remov\\w+ omit\\w* skip fix lower shorten replace unverified concerns objects objections? disagrees? decides kidding
    sorry actually ignore cancel excluded earliest shorter version stopp nein embargo\\w* cc bcc vorbehalt\\w* preis warten? réserve prix attend\\w+ precio preço prezzo prijs esper[ae]\\w* aspett\\w+ wacht\\w*`
    .trim()
    .split(/\s+/)
    .join('|')})(?![\\p{L}@])|待って|ただし|価格|修正`,
  'iu',
);

/** What companies put in a signature beside contact details. Each is a closed list of words, or starts like a slogan. */
export const SIGNATURE_EXTRA = new RegExp(
  `^(?:${[
    '(?:follow|find|connect with|visit|join) (?:us|me)(?: (?:on|at|online))?(?: (?:linkedin|twitter|x|instagram|facebook|youtube|and))*',
    '(?:book|schedule) (?:a |an |some )?(?:meeting|call|demo|time|appointment)(?: with me)?(?: here)?',
    "we(?:['’]re| are) hiring|(?:visit )?our website|privacy (?:policy|notice)",
    'geschäftsführer(?:in)? \\p{L}+ \\p{L}+',
    '(?:amtsgericht|registergericht|handelsregister|sitz(?: der gesellschaft)?)(?: \\p{L}+){0,2}(?: hr[ab] \\d+)?',
    '(?:hr[ab]|ust-?id\\S*|vat(?: no| number)?|kvk|btw|siret|siren|cnpj|cif|nif|p\\.? ?iva|abn|company (?:no|number))\\.? [a-z]{0,2}[\\d ./-]{4,20}',
  ].join('|')})$`,
  'iu',
);

export const JAPANESE_SIGNATURE =
  /^(?:(?:株式会社|有限会社|合同会社)[\p{sc=Han}\p{sc=Katakana}ー\w]{1,20}|[\p{sc=Han}\p{sc=Katakana}ー\w]{1,20}(?:株式会社|有限会社|合同会社)|[\p{sc=Han}\p{sc=Katakana}ー]{0,12}(?:部|課|室|部長|課長|社長|取締役|マネージャー)|〒\d{3}-\d{4}|[\p{sc=Han}]{2,3}[都道府県][\p{sc=Han}\p{sc=Katakana}\d-]{3,30})$/u;

export const JOINING_WORD = oneOf('of and for at the de du des la für und et e y en van da do di del della');

export const ICON = /[☎✆✉📞📱📧📩📠🌐🌍🔗📍🏢💼📅💻]\ufe0f?/gu;

/** Endings that make a company of any name. "Services" or "Insurance" could follow a verb. */
export const KIND_OF_COMPANY = oneOf(
  'ltd inc llc llp plc corp gmbh ag bv sarl holdings associates traders industries technologies labs ventures',
);
