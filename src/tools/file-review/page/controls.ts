/** `sidecarPath` must already be escaped. */
export function feedbackPanel(sidecarPath: string): string {
  return `<aside id="feedback" aria-label="Your feedback" tabindex="-1">
<form id="feedback-form" autocomplete="off">
<section id="earlier" hidden><h2>Still open from earlier rounds</h2><ul id="earlier-list"></ul></section>
<h2 id="items-title" tabindex="-1">Comments and edits</h2>
<p id="no-items" class="hint">Select text to comment on it or edit it, or press a block's number.</p>
<ul id="items"></ul>
<label class="field">Note on the whole file<textarea id="note" rows="2"></textarea></label>
<fieldset id="verdict"><legend>Verdict</legend>
<label class="choice"><input type="radio" name="verdict" value="changes">Request changes</label>
<label class="choice"><input type="radio" name="verdict" value="approve" id="approve">Approve <span id="approve-hint" class="hint"></span></label>
<label class="choice"><input type="radio" name="verdict" value="reject">Reject</label>
</fieldset>
<label class="field">Your name<input id="reviewer" autocomplete="name" maxlength="100"></label>
<div class="hand-over">
<div class="buttons">
<button type="button" id="export" class="primary">Export feedback</button>
<button type="button" id="save" hidden>Save as…</button>
<button type="button" id="copy">Copy</button>
</div>
<p id="outcome" role="status"></p>
<p id="unsaved" class="problem" hidden>This browser keeps nothing for this page. Export before you close it.</p>
<p class="hint">Your feedback counts once it is saved as <code>${sidecarPath}</code></p>
</div>
</form>
<p id="announcer" class="unseen" role="status"></p>
</aside>`;
}

export const COMPOSER = `<div id="tools" role="region" aria-label="Selected text" hidden>
<button type="button" id="tool-comment" aria-keyshortcuts="c">Comment <kbd aria-hidden="true">C</kbd></button>
<button type="button" id="tool-edit" aria-keyshortcuts="e">Edit <kbd aria-hidden="true">E</kbd></button>
</div>
<dialog id="composer" aria-labelledby="composer-title">
<form autocomplete="off">
<h2 id="composer-title">Comment</h2>
<blockquote id="composer-quote" tabindex="0"></blockquote>
<fieldset class="for-comment"><legend>Severity</legend><div class="segments">
<label><input type="radio" name="severity" value="BLOCKER">Blocker</label>
<label><input type="radio" name="severity" value="MAJOR">Major</label>
<label><input type="radio" name="severity" value="MINOR">Minor</label>
<label><input type="radio" name="severity" value="NIT">Nit</label>
</div><p class="hint">A blocker or a major stops approval until it is resolved.</p></fieldset>
<label class="field for-edit">Replace with<textarea id="composer-after" rows="4" dir="auto"></textarea></label>
<label class="field"><span class="for-comment">Comment</span><span class="for-edit">Why (optional)</span><textarea id="composer-text" rows="3" dir="auto"></textarea></label>
<p id="composer-problem" class="problem" role="alert"></p>
<div class="buttons">
<button class="primary" aria-keyshortcuts="Control+Enter">Save</button>
<button type="button" id="composer-cancel">Cancel</button>
<button type="button" id="composer-switch" class="quiet">Edit the text instead</button>
</div>
</form>
</dialog>`;
