interface Props<Choice extends string> {
  label: string;
  choices: Partial<Record<Choice, string>>;
  chosen: string | undefined;
  onChoose(choice: Choice): void;
}

/** A row of buttons of which at most one is pressed. */
export function Switch<Choice extends string>({ label, choices, chosen, onChoose }: Props<Choice>) {
  return (
    <fieldset class="switch" aria-label={label}>
      {(Object.keys(choices) as Choice[]).map((choice) => (
        <button key={choice} type="button" aria-pressed={choice === chosen} onClick={() => onChoose(choice)}>
          {choices[choice]}
        </button>
      ))}
    </fieldset>
  );
}
