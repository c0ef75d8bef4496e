import { after, before, type Language } from '../language.ts';

const THING =
  '(?:one|draft|version|revision|e-?mail|mail|message|note|text|copy|content|reply|response|post|letter|request|wording|proposal|quote|announcement|newsletter)';
const DRAFT = `(?:it|this|that|(?:this|that|the|your)(?: (?:new|revised|updated|final|latest))? ${THING})`;
/** Narrower than DRAFT, since "send the draft" may ask for a copy, and "send that one" may pick another. */
const IT = `(?:it|this|that|this ${THING}|the (?:e-?mail|mail|message|reply|response|letter|announcement|newsletter))`;
const IS = `(?:(?:${DRAFT}|everything|all)(?: all)?(?: is|'s)|its|thats|(?:we|you)(?: are|'re))(?: all)?`;
const I_AM = "(?:i am|i'?m|we are|we're)";
const AS_IS =
  '(?: as(?: it)? is| as-is| as (?:written|drafted|proposed|suggested|planned|discussed|agreed|it stands)| in (?:this|its current) form| unchanged)?';
const SOON =
  "(?: right away| straight away| asap| immediately| at your (?:earliest )?convenience| when(?:ever)? (?:(?:you are |you'?re )?ready|you (?:like|want|can)))?";
const SEND = '(?:send|ship|publish|post|release|submit|distribute)';
const SEND_IT = `${SEND}(?: out| off)?(?: ${IT})?(?: (?:out|off|over|away|along|through|across|on|on its way))?${AS_IS}${SOON}`;
const GO_OUT = `(?:go(?: out| live| ahead)?|be (?:sent(?: out)?|published|posted|released))${AS_IS}${SOON}`;
const GO_ON = `(?:go(?: right)? ahead|proceed|move (?:forward|ahead))(?: with (?:${IT}|the send|sending(?: ${IT})?(?: out)?))?${AS_IS}${SOON}`;
const ACT = `(?:(?:go ahead (?:and |& )?)?(?:${SEND_IT}|(?:get|fire|push) ${IT} (?:off|out(?: the door| there)?|sent|live)|(?:hit|press) send)|${GO_ON})`;
const GOOD =
  '(?:good|great|fine|perfect|ok|okay|alright|excellent|lovely|brilliant|awesome|wonderful|fantastic|nice|super|solid|spot on|in order|acceptable|much better)';
/** Words that can only lead up to praise. None of them negates, compares, commands, or names a person or a time. */
const SUBJECT = `it|this|that|they|the|your|these|all|everything|new|revised|updated|i think|${THING}|numbers|figures|details|tone|changes|edits|(?:it|that|everything|all)'s|its|thats|they're|is|are|looks?|looking|reads?|sounds?|seems?|very|pretty`;
const CLEAR = '(?:ok|okay|fine|good|ready|clear(?:ed)?|safe|all set)';
const CONSENT =
  '(?:full |final )?(?:approval|sign[- ]?off|go[- ]ahead|green light|blessing|permission|consent|ok|thumbs up)';
const FOR_SENDING = `(?: (?:for you )?to (?:${ACT}|${GO_OUT})| for (?:sending|send|release|publication|publishing|distribution))`;
const APPROVE = '(?:approve(?: of)?|authori[sz]e|sign off(?: on)?)';
/** Words that may stand round the "not" of a refusal. */
const WE =
  "i|we|i'm|we're|i'd|we'd|we've|am|are|do|can|will|would|must|should|let'?s|rather|prefer|think|better|best|rather (?:we|you)|decided|have decided";
const NOT = "(?:not|never|unable|cannot|(?:do|ca|wo|must|should|would)n'?t|(?<=rather (?:we|you) )didn'?t)";
const WILLING =
  'i|we|you|to|be|able|going|want|think|should|can|comfortable|happy|ok|okay|with|for|let|allow';
const STOPPED = `(?: out)?(?: ${DRAFT}| anything)?(?: out)?(?: to (?:anyone|them|the (?:client|customer)s?))?(?: like this| under any circumstances| in (?:this|its current) (?:form|state)| at all| after all|${AS_IS})`;
const THANKS =
  '(?:(?:many )?(?:thanks|thank you)|thx|ty|cheers)(?: (?:a lot|so much|very much|again|all|team|everyone))?';
const THANKED_FOR = `it|this|that|these|the|your|all|so|and|quick|fast|speedy|prompt|hard|great|${THING}|updates?|revisions|changes|edits|fix|fixes|turnaround|work|help|effort|patience|reminder|heads up|checking(?: with me| in)?|sending|sharing|drafting|preparing|writing|making|updating|fixing|handling|sorting|waiting|putting|pulling|turning|over|through|together|out|up|on|a?round|quickly`;

export const english: Language = {
  refuses: [
    `(?:${IS} |${THING} )?(?:rejected|declined|denied|refused|disapproved|vetoed|not (?:approved|authori[sz]ed|signed off))(?: by (?:me|us))?${FOR_SENDING}?${AS_IS}`,
    `(?:(?:i|we)(?:'ll| will| must)? (?:(?:have|need|am going) to )?)?(?:reject|decline|deny|refuse|veto)(?: ${DRAFT})?`,
    `(?:${I_AM} )?(?:rejecting|declining|vetoing)(?: ${DRAFT})?|(?:i|we) object(?: to ${DRAFT})?|${DRAFT} isn'?t approved`,
    `${before(WE)}${NOT} ${before(WILLING)}(?:${APPROVE}|approving|signing off(?: on)?|accept|sign ${DRAFT} off|give (?:my|our|the|you the) ${CONSENT})${STOPPED}`,
    `(?:you )?${before(WE)}${NOT} ${before(WILLING)}(?:${SEND}|sending|(?:go ahead|going ahead|proceed|proceeding|move forward)(?: with(?: sending)?)?)${STOPPED}`,
    `${before(WE)}${NOT} ${before(WILLING)}${DRAFT} (?:sent(?: out)?|(?:to |should |can )?${GO_OUT}|going out|being sent)(?: like this)?`,
    `(?:${DRAFT} )?(?:(?:can|must|should|may|will|is) not|cannot|(?:ca|wo|must|should)n'?t|not)(?: to)? ${GO_OUT}(?: like this)?`,
    `(?:${IS} not|${DRAFT} isn'?t|not) (?:${CLEAR}|fit) to (?:${SEND}${STOPPED}|${GO_OUT})`,
    `(?:let'?s )?(?:scrap|cancel|kill|discard|bin|ditch|scratch|forget|trash|pull|abort|withdraw) ${DRAFT}|(?:cancel|stop|abort) (?:the (?:send|e-?mail|message)|sending(?: ${DRAFT})?)`,
    `(?:(?:${IS}|that'll be) )?a (?:hard |firm )?no(?:[- ]go| from (?:me|us))|no[- ]go|no approval|approval (?:is )?(?:denied|refused|withheld|not (?:granted|given))`,
    `you (?:do not|don'?t) have (?:my|our) ${CONSENT}${FOR_SENDING}?|under no circumstances (?:${SEND}${STOPPED}|(?:should|must|may) ${DRAFT} ${GO_OUT})`,
  ],
  approves: [
    `(?:(?:${IS}|all|consider ${DRAFT}|${THING}) )?(?:app?roved|authori[sz]ed|signed[- ]off|cleared(?= by))(?: by (?:me|us))?${FOR_SENDING}?${AS_IS}`,
    `approved? anyway|approve${AS_IS}|(?:(?:i|we)(?: do)? ${APPROVE}|(?:${I_AM} )?(?:(?:happy|glad|pleased) to ${APPROVE}|approving|signing off on))(?: ${DRAFT}| sending(?: ${IT})?)?${AS_IS}`,
    `(?:you(?: have|'ve got| got)|${DRAFT} (?:has|gets)|here(?: is|'s)|i give(?: it| this| you)?|i confirm|confirming|consider this) (?:my|our|the) ${CONSENT}${FOR_SENDING}?`,
    `lgtm|looks good to me|(?:approval|permission) (?:is )?(?:granted|given|confirmed)|(?:${IS} a )?green light${FOR_SENDING}?|(?:i|we)(?:'ve| have) approved ${DRAFT}|(?:i|we) sign ${DRAFT} off|read and approved`,
    `(?:${IS} |${I_AM} |all |(?:${DRAFT} )?looks )?${CLEAR} (?:(?:for you )?to (?:${SEND_IT}|go out${AS_IS}|be sent(?: out)?)|for (?:sending|release|publication|distribution))`,
  ],
  goesAhead: [
    `(?:(?:you|we|i think (?:we|you)) (?:can|may) |feel free to |let'?s |do |(?:${I_AM} )?happy (?:for you )?to |you(?: are|'re) (?:free|welcome) to )?${ACT}`,
    `(?:${IS} |${I_AM} |all |(?:${DRAFT} )?looks )?${CLEAR} (?:for you )?to (?:${GO_OUT}|${GO_ON})|${DRAFT} (?:can|may) ${GO_OUT}|can go out${AS_IS}`,
    `(?:${I_AM} )?(?:happy|fine|ok|okay|good|comfortable) (?:for ${DRAFT} to ${GO_OUT}|with (?:${DRAFT} (?:going out|being sent)|(?:you )?sending(?: ${IT})?(?: out)?))`,
    `go for it|fire away|let it through|let'?s (?:go|roll|do (?:it|this))|${IS} a (?:go|yes)|(?:let'?s )?(?:go|run) with (?:it|this)|off (?:it goes|you go)`,
    `(?:(?:i|we) (?:have|see) )?no (?:objections?|problems?|issues?) (?:to|with) (?:${DRAFT} (?:being sent|going out)|(?:you )?sending(?: ${IT})?)|(?:i|we) (?:agree|consent) to (?:send(?:ing)?(?: ${IT})?|${DRAFT} being sent)`,
  ],
  praises: [
    // "Correct" and "clear" are also commands, so they need a verb before them.
    `(?:(?:${SUBJECT}) )${before(SUBJECT)}(?:${GOOD}|well|correct|accurate|right|clear)(?: (?:to|by|with) (?:me|us)| here)?${AS_IS}`,
    `${GOOD} (?:(?:by|with) (?:me|us)|as is|(?:work|job|stuff)(?: on ${DRAFT}| all| team| everyone)?|${THING})|(?:${DRAFT} )?(?:works|(?:all )?checks out|makes sense)|well (?:done|written)|nicely done|that's the one|(?:${IS} )?(?:exactly )?what (?:i|we) (?:wanted|needed|had in mind)`,
    `(?:${I_AM} )?(?:very )?(?:happy|fine|good|ok|okay|satisfied|comfortable) with (?:${DRAFT}|everything|the (?:changes|edits))${AS_IS}|${I_AM} happy|(?:i )?(?:love|like) ${DRAFT}`,
    '(?:(?:i|we) (?:have|see) )?no (?:further |more |other )?(?:changes|edits|amends|comments|feedback|objections?|concerns|issues|problems|notes|complaints)(?: needed| required| necessary| here| at all)?',
    '(?:(?:i|we) have )?nothing (?:else |further |more )?to (?:add|change|flag)|nothing (?:else|further)',
    "(?:i )?(?:wouldn'?t|would not) change (?:a thing|a word|anything)|no need (?:for (?:any )?(?:changes|edits)|to change anything)|(?:you )?nailed it",
  ],
  agrees: [
    `yes|yep|yup|yeah|k|kk|sure(?: thing)?|agreed|(?:i|we) agree(?: with ${DRAFT})?|confirmed|absolutely|of course|by all means|all set|understood|got it|noted and agreed|all right`,
    `(?:very )?${GOOD}|cool|fab|grand|sweet|amazing|aye|ya|no problem|thumbs up|[+]1`,
  ],
  balks: [
    'no|nope|nah|no way|absolutely not|definitely not|not (?:yet|ok|okay|good|ready|like this|this one)|-1',
    "wait|stop|cancel|abort|hold(?: on| off| it| this| up)?|hang on|(?:i )?disagree|do not|don'?t",
  ],
  regrets: [
    "(?:i'?m |i am )?sorry(?: but)?|unfortunately|sadly|(?:i'?m|i am) afraid|apologies|actually|on second thoughts?",
  ],
  greets: [
    '(?:hi|hello|hey|dear|(?:good )?morning|good (?:afternoon|evening))(?: (?:all|team|there|everyone|folks))?',
    THANKS,
  ],
  thanksFor: [`${THANKS} for${after(THANKED_FOR)}`],
  closes: [
    '(?:(?:with )?(?:kind|best|warm|warmest) )?regards|best wishes|all the best|best|(?:yours )?sincerely|br',
    'have a (?:good|great|nice|lovely) (?:day|weekend|evening|one)|(?:much )?appreciated|(?:i )?appreciate (?:it|the (?:help|work|quick turnaround))',
    '(?:sorry|apologies) for (?:the|my) (?:delay|wait|(?:late|slow|delayed) (?:reply|response))',
  ],
  asides: [
    "(?:from|on|at) (?:my|our) (?:side|end|part|perspective|point of view)|(?:from|for) (?:me|us)|as far as i'?m concerned",
    `(?:(?:(?:i|we)(?: have|'ve)?|have) (?:read|(?:been|gone) (?:through|over))|(?:(?:i|we)(?: have|'ve)? |have )?(?:reviewed|checked|double-checked|looked|(?:had|took|taken) a (?:quick )?(?:look|read)))${after(`at|over|through|it|this|the|everything|${THING}|numbers|figures|details|changes`)}`,
  ],
  please: ['please|pls|plz|kindly'],
  joins: ['and|&|so|then'],
  fillers: [
    'now|just|really|definitely|absolutely|totally|perfectly|completely|fully|hereby|officially|formally|simply|certainly',
  ],
  misleading: [
    // Tells someone else to approve.
    '(?:ahead|proceed|send|can|you|just|do|now|then|simply)(?: and| &)? approve',
    // Changes the sender, or adds a condition.
    'send (?:\\S+ ){1,2}from|when(?:ever)? (?:\\S+ ){0,2}ready and',
    // A question without its mark.
    "^(?:is|are|can|can'?t|should|shouldn'?t|will|won'?t|would|wouldn'?t|do|don'?t) (?:it|this|that|they|the|everything|i|we|you)(?! please)",
  ],
  because: ' (?=because\\b)',
  conditions: ['if|unless|until|till|maybe|perhaps|otherwise|in case', 'just kidding|jk'],
  hedges: ['or|yet|for now|said|says|wrote|told|asked'],
  reservations: [
    "\\S{0,8}n't|no|nope|nah|not|never|cannot|cant|dont|wont|but|except|once|provided|pending|assuming|subject to|as long as",
    'wait|hold|stop|cancel|later|tomorrow|unsure|doubt\\S*|disagree|against|bad idea|too risky|^why[.!]*$',
    'reject(?:ed|ing)?|declined?|denied|refused?|veto|scrap|discard|bin|ditch|trash|kill|abort|withdraw',
  ],
  mentions: [
    'approv|\\breject|\\bdeclin|\\bden(?:y|ied)\\b|\\blgtm\\b|\\bsign(?:ed|ing)?[ -]off\\b|\\bwaive|\\bblocker\\b',
    '\\b(?:resolved?|confirm(?:ed)?) [a-z]\\d|\\bgo ahead\\b|\\b(?:ship|send) it\\b|\\blooks (?:good|fine|great)\\b',
    "\\b(?:good|ok|okay|fine|ready) to (?:go|send)\\b|\\b(?:don'?t|do not|never) (?:send|ship|publish|post)\\b",
    '(?:^|[.!:,] |\\b(?:please|pls|you|we) )(?:change|fix|remove|replace|reword|rewrite|shorten|drop|delete|correct|make it)\\b',
    '\\bhold (?:off|this|it)\\b|\\bshould (?:be|say|read)\\b|\\btypo\\b',
  ],
};
