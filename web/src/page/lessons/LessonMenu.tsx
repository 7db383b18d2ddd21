import { useState } from "preact/hooks";
import { lazy } from "../ui/lazy";

const LessonList = lazy(async () => (await import("./LessonList")).LessonList);

export function LessonMenu() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        Lessons
      </button>
      {open && <LessonList onClose={() => setOpen(false)} />}
    </>
  );
}
