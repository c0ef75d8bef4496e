/** Matches one of these emoji, as a character or as a chat's `:shortcode:`, in any skin tone. */
const emoji = (characters: string, shortcodes: string): string =>
  String.raw`[${characters}][\u{1f3fb}-\u{1f3ff}]?\ufe0f?|:(?:${shortcodes}):(?::skin-tone-\d:)?`;

const YES = emoji(
  '👍👌✅✔☑🆗💯',
  '[+]1|thumbsup|ok_hand|ok|100|(?:white|heavy)_check_mark|ballot_box_with_check',
);
const NO = emoji(
  '👎❌✖❎🛑⛔🚫✋🙅',
  '-1|thumbsdown|x|heavy_multiplication_x|negative_squared_cross_mark|octagonal_sign|stop_sign|no_entry(?:_sign)?|(?:raised_)?hand|no_good|(?:wo)?man-gesturing-no',
);
const GLAD = emoji(
  '🙏👏🙌🙂😊😄😀😃🎉🚀',
  'pray|clap|raised_hands|slightly_smiling_face|blush|smile|smiley|grinning|tada|rocket',
);
const SAD = emoji(
  '🙁☹😞😕😬😠😡',
  'slightly_frowning_face|white_frowning_face|disappointed|confused|grimacing|angry|rage',
);

export const YES_EMOJI = new RegExp(YES, 'u');
export const NO_EMOJI = new RegExp(NO, 'u');
/** Emoji that may stand beside an approval. Any other, such as a wink, may be irony. */
export const FRIENDLY_EMOJI = String.raw`${YES}|${GLAD}|:-?\)`;
/** Emoji that may stand between a rejection and its reason. */
export const UNFRIENDLY_EMOJI = String.raw`${NO}|${SAD}|:-?\(`;

export const withoutShortcodes = (text: string): string => text.replace(/:[\w+-]{1,40}:/g, '');
