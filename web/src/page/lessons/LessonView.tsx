import type { Lesson } from "loupe";
import type { ComponentChild } from "preact";
import { useEffect, useState } from "preact/hooks";
import { embedded } from "../../document/embedded";
import { language } from "../state/project";
import { isRunning } from "../state/run";
import { CopyButton } from "../ui/exits";
import { Switch } from "../ui/Switch";
import { Exercises } from "./Exercises";
import { faultOf } from "./format";
import { isSiteLesson } from "./library";
import { lessonLink } from "./links";
import { mistakesIn } from "./mistakes";
import { closeLesson, openLesson, resetLesson } from "./open";
import { Prose } from "./Prose";
import { changeProgress, scoreOf } from "./progress";
import { Quiz } from "./Quiz";

export function LessonView({ lesson }: { lesson: Lesson }) {
  const fault = faultOf(lesson);
  return fault ? (
    <p class="failure" role="alert">
      This project's lesson cannot be shown: {fault}. It can be mended under Project JSON.
    </p>
  ) : (
    <Panel lesson={lesson} />
  );
}

function Panel({ lesson }: { lesson: Lesson }) {
  // A wide screen shows the parts side by side, and a narrow one only the chosen part.
  const [part, setPart] = useState("text");
  const [folded, setFolded] = useState(false);
  const { title, text, exercises = [], quiz = [], progress } = lesson;
  // A lesson that was opened as a plain project has no start to return to yet.
  useEffect(() => void (progress || changeProgress({})), [progress]);

  // A lesson that came as a project has not been through readLesson.
  const [mistake] = mistakesIn(lesson);
  const { passed, right } = scoreOf(lesson);
  const parts: Record<string, string> = { text: "Read" };
  if (exercises.length > 0) parts.exercises = `Exercises ${passed}/${exercises.length}`;
  if (quiz.length > 0) parts.quiz = `Quiz ${right}/${quiz.length}`;
  const bodies: Record<string, ComponentChild> = {
    text: <Prose text={text} />,
    exercises: <Exercises exercises={exercises} passed={progress?.passed ?? []} />,
    quiz: <Quiz quiz={quiz} chosen={progress?.chosen ?? {}} />,
  };
  return (
    <section class="lesson" aria-label="Lesson">
      <header>
        <h2>{title}</h2>
        <button type="button" aria-expanded={!folded} onClick={() => setFolded(!folded)}>
          {folded ? "Show" : "Hide"}
        </button>
        {!folded && <Actions lesson={lesson} />}
      </header>
      {mistake && !folded && <p class="notice">This lesson has a mistake: {mistake}.</p>}
      <div class="lesson-parts" hidden={folded}>
        <Switch label="Part of the lesson" choices={parts} chosen={part} onChoose={setPart} />
        {Object.entries(parts).map(([name, heading]) => (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which a keyboard must be able to do
          <section key={name} class={name === part ? `${name} chosen` : name} aria-label={heading} tabIndex={0}>
            {name !== "text" && <h3>{heading}</h3>}
            {bodies[name]}
          </section>
        ))}
      </div>
    </section>
  );
}

function Actions({ lesson }: { lesson: Lesson }) {
  const { next, progress } = lesson;
  const from = progress?.from;
  const { done, all } = scoreOf(lesson);
  const reset = () => confirm("Start this lesson again? Undo brings your code and answers back.") && resetLesson();
  return (
    <fieldset class="row" disabled={isRunning.value}>
      {from && <CopyButton label="Copy link" text={() => lessonLink(from, language.value)} />}
      <button type="button" onClick={reset}>
        Reset
      </button>
      {!embedded && (
        <button type="button" onClick={closeLesson}>
          Close
        </button>
      )}
      {next && (
        <button type="button" class={done === all ? "primary" : ""} onClick={() => openLesson(beside(from, next))}>
          Next lesson
        </button>
      )}
    </fieldset>
  );
}

/** A hosted lesson may name the next by an address relative to its own. */
function beside(from: string | undefined, next: string): string {
  const base = from && URL.parse(from, location.href);
  return base && !isSiteLesson(from) && !isSiteLesson(next) ? (URL.parse(next, base)?.href ?? next) : next;
}
