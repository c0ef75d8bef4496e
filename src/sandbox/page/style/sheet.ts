import { BLOCKS } from './blocks.ts';
import { CONTROLS } from './controls.ts';
import { FRAME } from './frame.ts';
import { MAIL } from './mail.ts';
import { MESSAGES } from './messages.ts';
import { MODAL } from './modal.ts';
import { PHONE } from './phone.ts';

export const STYLE = [FRAME, MESSAGES, BLOCKS, CONTROLS, MODAL, MAIL, PHONE].join('');
