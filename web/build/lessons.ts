import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { decodeLesson, type LessonProject, type Listing, readLesson } from "../src/page/lessons/format";
import { isSiteLesson } from "../src/page/lessons/library";
import { dist, web } from "./output";

/** The number orders the lessons, and the rest is the name in links. */
const FILE_NAME = /^\d+-([\w-]+)\.(?:ya?ml|json)$/;

function read(file: string): { name: string; project: LessonProject } {
  try {
    const name = FILE_NAME.exec(file)?.[1];
    if (!name || name === "index") throw new Error("it must be named like 11-my-lesson.yaml, and not index");
    return { name, project: readLesson(parse(decodeLesson(readFileSync(join(web, "lessons", file))))) };
  } catch (error) {
    throw new Error(`web/lessons/${file}: ${(error as Error).message}`);
  }
}

/** Writes each file of web/lessons as a project that leads to the next, and an index of them. */
export function buildLessons(): void {
  const write = (name: string, value: object) =>
    writeFileSync(join(dist, "lessons", `${name}.json`), JSON.stringify(value));
  const all = readdirSync(join(web, "lessons"))
    .filter((file) => !file.startsWith("."))
    .sort(new Intl.Collator("en", { numeric: true }).compare)
    .map(read);
  mkdirSync(join(dist, "lessons"), { recursive: true });
  const lessons: Listing[] = [];
  for (const [i, { name, project }] of all.entries()) {
    if (lessons.some((other) => other.name === name)) throw new Error(`Two files of web/lessons are named ${name}`);
    const { next } = project.lesson;
    if (next && isSiteLesson(next) && !all.some((other) => other.name === next))
      throw new Error(`The lesson ${name} leads to ${next}, which is not in web/lessons`);
    project.lesson.next ??= all[i + 1]?.name;
    write(name, project);
    lessons.push({ name, title: project.lesson.title });
  }
  write("index", { version: 1, lessons });
}
