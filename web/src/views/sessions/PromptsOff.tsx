export const PromptsOff = () => (
  <p class="muted small prompts-off">
    Prompts are not kept. In a terminal, <code>gitmem config journal_prompts true</code> keeps those
    of later sessions, in this clone only, and <code>gitmem learn</code> reads earlier ones from the
    hosts' transcripts.
  </p>
);
