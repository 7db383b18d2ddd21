interface Props {
  label: string;
  busy: boolean;
  disabled: boolean;
  onStart(): void;
  onStop(): void;
}

/** Starts some work, and stops it while it is under way. A double click or a held key counts as one press. */
export function StartButton({ label, busy, disabled, onStart, onStop }: Props) {
  return (
    <button
      type="button"
      class="primary"
      disabled={disabled}
      onClick={({ detail: clicks }) => clicks <= 1 && (busy ? onStop() : onStart())}
      onKeyDown={(event) => event.repeat && event.key === "Enter" && event.preventDefault()}
    >
      {busy ? "Stop" : label}
    </button>
  );
}
