import type { QuizQuestion } from "loupe";
import { useId } from "preact/hooks";
import { Prose } from "./Prose";
import { changeProgress } from "./progress";

export function Quiz({ quiz, chosen }: { quiz: QuizQuestion[]; chosen: Record<string, number> }) {
  const id = useId();
  return (
    <ol>
      {quiz.map(({ question, answers }, i) => (
        <li key={i}>
          <fieldset aria-labelledby={`${id}-${i}`}>
            <div id={`${id}-${i}`}>
              <Prose text={question} />
            </div>
            {answers.map(({ text, correct, reason }, k) => (
              <div key={k}>
                <label class="check">
                  <input
                    type="radio"
                    name={`${id}-${i}`}
                    checked={chosen[i] === k}
                    onChange={() => changeProgress({ chosen: { ...chosen, [i]: k } })}
                  />
                  {text}
                </label>
                <div role="status" class={correct ? "reason right" : "reason"}>
                  {chosen[i] === k && <Prose text={`**${correct ? "Right." : "Not so."}** ${reason}`} />}
                </div>
              </div>
            ))}
          </fieldset>
        </li>
      ))}
    </ol>
  );
}
