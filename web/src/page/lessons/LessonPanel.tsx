import { project } from "../state/project";
import { lazy } from "../ui/lazy";

const LessonView = lazy(async () => (await import("./LessonView")).LessonView);

export function LessonPanel() {
  const { lesson } = project.value;
  return lesson ? <LessonView lesson={lesson} /> : null;
}
