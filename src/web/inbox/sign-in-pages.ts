import { randomUUID } from 'node:crypto';
import { notice, type WebPage } from '../layout.ts';
import { hiddenInput, markup, type Child } from '../markup/markup.ts';

export function signInPage(
  home: string,
  details: { problem?: string; review?: string | undefined; more?: Child } = {},
): WebPage {
  const { problem, review, more } = details;
  return {
    title: 'Sign in',
    main: markup`<div class="narrow">${problem !== undefined && notice('bad', problem)}${more}
<form class="card" method="post" action="${home}/sign-in"><h1>Sign in to the inbox</h1>
<p>Open your sign-in link, or enter your secret.</p>${hiddenInput('review', review)}
<label class="labelled">Reviewer secret<input type="password" name="secret" autocomplete="current-password" required></label>
<button class="primary">Sign in</button></form>
<p class="soft">Whoever runs the gate gets you a link with <code>human-gate reviewer link NAME</code>, or adds you with <code>human-gate reviewer add NAME</code>.</p></div>`,
  };
}

/** Opening a link only shows this page, so a scanner that fetches it uses nothing up. */
export function confirmSignInPage(name: string, url: string): WebPage {
  return {
    title: 'Sign in',
    main: markup`<div class="narrow"><form class="card" method="post" action="${url}"><h1>Welcome, ${name}</h1>
<p>This link signs you in to the inbox, where drafts wait for your review. It works once.</p>
${hiddenInput('nonce', randomUUID())}<button class="primary">Sign in as ${name}</button></form></div>`,
  };
}
