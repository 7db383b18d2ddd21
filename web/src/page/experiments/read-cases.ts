// Cases from a CSV or JSON Lines file.
import type { Case } from "loupe";
import Papa from "papaparse";
import { membersOf } from "../ui/json-text";
import { isJSONObject, NO_TOOL } from "./judge";

const MOST_BYTES = 8 << 20;
const DELIMITERS = [",", ";", "\t", "|"];

type Part = "prompt" | "tool" | "arguments";

/** The headings and keys of each part, without case, spaces or punctuation. The first that a file has is used. */
const NAMES: Record<Part, string[]> = {
  prompt: ["prompt", "input", "question", "query"],
  tool: ["expectedtool", "expected", "tool"],
  arguments: ["expectedarguments", "argumentsjson", "arguments", "args"],
};

/** Reads all of a file's cases, or throws an error that names the place and the cause. */
export function readCases(bytes: Uint8Array): Case[] {
  if (bytes.length > MOST_BYTES) throw new Error("it is larger than the limit of 8 MB");
  const text = decode(bytes).replace(/\r\n?/g, "\n");
  const cases = /^\s*(\{|$)/.test(text) ? fromJSONLines(text) : (fromCSV(text) ?? withoutHeader(text));
  if (cases.length === 0) throw new Error("it holds no cases");
  return cases;
}

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("it is not UTF-8 text; save it as UTF-8 (in a spreadsheet, as “CSV UTF-8”)");
  }
}

/** Where a part stands among the names, or -1. */
function positionOf(part: Part, names: string[]): number {
  const bare = names.map((name) => name.toLowerCase().replace(/[^a-z\d]/g, ""));
  const name = NAMES[part].find((known) => bare.includes(known)) ?? part;
  if (bare.indexOf(name) !== bare.lastIndexOf(name)) throw new Error(`it names the ${part} twice`);
  return bare.indexOf(name);
}

function caseOf(place: string, prompt = "", tool = "", args = ""): Case {
  const made: Case = { prompt: prompt.trim() };
  if (!made.prompt) throw new Error(`${place} has no prompt`);
  if (!["", "none", NO_TOOL].includes(tool.trim().toLowerCase())) made.tool = tool.trim();
  if (/^\s*(\{\s*\}|null)?\s*$/.test(args)) return made;
  if (!isJSONObject(args.trim()))
    throw new Error(`the arguments in ${place} are not a JSON object: ${args.slice(0, 80)}`);
  if (!made.tool) throw new Error(`${place} has arguments but no tool`);
  return { ...made, arguments_json: args.trim() };
}

/** It is undefined if no row names the columns. */
function fromCSV(text: string): Case[] | undefined {
  for (const delimiter of DELIMITERS) {
    const { data: rows, errors } = Papa.parse<string[]>(text, { delimiter });
    const top = rows.findIndex((row) => positionOf("prompt", row) >= 0 && positionOf("tool", row) >= 0);
    const head = rows[top];
    if (!head) continue;
    if (errors[0])
      throw new Error(`row ${(errors[0].row ?? 0) + 1} has a quotation mark that is not closed or doubled`);
    const [prompt, tool, args] = [positionOf("prompt", head), positionOf("tool", head), positionOf("arguments", head)];
    return rows.flatMap((row, i) => {
      if (i <= top || !row.join("").trim() || row.join() === head.join()) return [];
      const place = `row ${i + 1}`;
      if (row.slice(head.length).join("").trim()) {
        throw new Error(
          `${place} has more cells than the header; put text that holds “${delimiter}” in quotation marks`,
        );
      }
      if (row[tool] === undefined)
        throw new Error(`${place} has no cell for the tool; write “none” if none is expected`);
      return [caseOf(place, row[prompt], row[tool], row[args])];
    });
  }
  return undefined;
}

/** JSON after something else gets the message about its first line. */
function withoutHeader(text: string): Case[] {
  if (/^[ \t[]*\{/m.test(text)) return fromJSONLines(text);
  throw new Error("no row names the columns “prompt” and “tool”");
}

function fromJSONLines(text: string): Case[] {
  return text.split("\n").flatMap((line, i) => {
    if (!line.trim()) return [];
    const place = `line ${i + 1}`;
    if (!isJSONObject(line)) throw new Error(`${place} is not a whole JSON object, as each line of JSON Lines must be`);
    const members = membersOf(line);
    const jsonOf = (part: Part) => [...members.values()][positionOf(part, [...members.keys()])];
    const textOf = (part: Part, json = jsonOf(part)): string => {
      if (json === undefined)
        throw new Error(`${place} has no “${part}”${part === "tool" ? "; write null for none" : ""}`);
      const value: unknown = JSON.parse(json) ?? "";
      if (typeof value === "string") return value;
      if (part === "arguments") return json;
      throw new Error(`the ${part} in ${place} is not a string`);
    };
    return [caseOf(place, textOf("prompt"), textOf("tool"), textOf("arguments", jsonOf("arguments") ?? "null"))];
  });
}
