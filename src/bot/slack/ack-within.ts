/** Slack shows the person an error after 3 s, and the network takes some of that. */
export const ACK_WITHIN = 2000;
