export const oneOf = (words: string): RegExp =>
  new RegExp(`^(?:${words.trim().split(/\s+/).join('|')})$`, 'iu');

export const ROLE = oneOf(`
  c[efimopt]o ciso cro chro [sea]?vp md gm pm pa ea president chair(?:man|woman|person)? founder co-?founder owner partner
  director manager head lead leader chief officer principal associate assistant executive counsel attorney solicitor
  barrister lawyer paralegal engineer developer architect scientist researcher analyst consultant specialist strategist
  coordinator administrator supervisor editor writer copywriter producer designer advis[eo]r representative professor
  lecturer accountant controller treasurer secretary auditor recruiter planner buyer broker agent technician intern
  geschäftsführer(?:in)? \\p{L}*leiter(?:in)? prokurist(?:in)? referent(?:in)? rechtsanw[aä]lt(?:in)? vorstand
  directeur directrice responsable chef gérante? gerente directora direttore vd`);

/** These may stand alone under a name. */
export const DEPARTMENT = oneOf(`
  sales marketing legal finance operations product communications compliance engineering procurement purchasing
  accounts accounting hr human resources customer client success services? support business development relations affairs
  public corporate partnerships design research department dept team division emea apac latam dach americas europe
  vertrieb einkauf recht kommunikation juridique ventas`);

/** These count only beside a role: alone, "Security Risk" or "New Pricing" is a remark. */
export const SPECIALITY = oneOf(`
  senior sr junior jr vice deputy managing general regional national international global group staff key technical
  financial operating commercial creative digital strategic enterprise account project programm?e? brand content growth
  revenue demand generation field channel media social pr it information technology data software systems security
  privacy protection risk quality assurance regulatory policy tax audit investment investor people talent acquisition
  office supply chain logistics strategy innovation experience engagement campaigns? events? pricing contracts?
  category company solutions platform ux art editorial community personal medical clinical internal external north south
  east west central america asia pacific uk us mid-market smb b2b ii iii`);

export const LEGAL_FORM = oneOf(
  'ltd limited inc llc llp lp plc corp corporation co company gmbh ag kg se bv nv ab as oy sa sarl sas srl spa pty',
);

/** What may follow a company's own name. */
export const TRADE = oneOf(`
  group holdings partners associates traders trading industries international global systems solutions technologies
  technology software labs studios? media consulting capital ventures bank insurance logistics health healthcare energy
  foods retail manufacturing services university agency law`);

export const STREET = oneOf(`
  street st road rd avenue ave lane ln boulevard blvd drive dr way place square court park parkway plaza house tower
  building wharf quay terrace row broadway`);

export const CONTACT_LABEL = oneOf(`
  [tmewfpodc] tel telefon telephone tél ph phone mob mobile mobil cell fax direct dial line office main work ext
  email e-mail mail web website linkedin twitter instagram facebook youtube pronouns`);

export const LETTERS_AFTER_NAME = oneOf('dr prof phd mba cpa cfa esq jd msc bsc llm pmp aca acca');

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
