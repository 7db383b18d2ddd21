// The advice's places in the editor. They move with each edit until newer advice comes.
import type { Diagnostic } from "@codemirror/lint";
import { type EditorState, type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Advice, Finding, Span } from "loupe";
import { type Part, partsAtCursor, pointedParts, samePart, setParts } from "../schema/lighting";
import { toolID } from "../state/advice";

function movingMarks() {
  const replace = StateEffect.define<Range<Decoration>[]>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update(marks, { changes, effects }) {
      const given = effects.findLast((effect) => effect.is(replace));
      return given ? Decoration.set(given.value, true) : marks.map(changes);
    },
  });
  const between = (state: EditorState, start = 0, end = state.doc.length) => {
    const found: Range<Decoration>[] = [];
    state.field(field).between(start, end, (from, to, value) => void found.push({ from, to, value }));
    return found;
  };
  return { field, replace, between };
}

const origins = movingMarks();
const findings = movingMarks();
const lit = movingMarks();
const LIT = Decoration.mark({ class: "lit" });

function marked(doc: Text, span: Span, spec: { part: Part; declares: boolean } | { finding: Finding }) {
  const offset = (line: number, column: number) => {
    const { from, to } = doc.line(Math.min(line, doc.lines));
    return Math.min(from + column - 1, to);
  };
  const [from, to] = [offset(span.line, span.column), offset(span.end_line, span.end_column)];
  return from < to ? [Decoration.mark(spec).range(from, to)] : [];
}

/** The parts whose source is the narrowest around a position. */
function partsAt(state: EditorState, position: number | null): Part[] {
  const around = position === null ? [] : origins.between(state, position, position);
  const narrowest = around.reduce((least, { from, to }) => Math.min(least, to - from), Number.POSITIVE_INFINITY);
  return around.filter(({ from, to }) => to - from === narrowest).map(({ value }) => value.spec.part);
}

export const adviceMarks = [
  origins.field,
  findings.field,
  lit.field,
  EditorView.decorations.from(lit.field),
  EditorView.domEventObservers({
    pointermove(event, view) {
      if (event.pointerType === "touch" || event.buttons) return;
      setParts(pointedParts, partsAt(view.state, view.posAtCoords(event)));
    },
    pointerleave: () => setParts(pointedParts, []),
    keydown: () => setParts(pointedParts, []), // the cursor takes over from a mouse at rest
  }),
  EditorView.updateListener.of(({ state, view }) =>
    setParts(partsAtCursor, partsAt(state, view.hasFocus ? state.selection.main.head : null)),
  ),
];

/** The advice must be about the code that the editor holds. */
export function markAdvice(view: EditorView, advice: Advice): void {
  const { doc } = view.state;
  const originMarks = advice.tools.flatMap(({ name, member, origins = [] }) =>
    origins.flatMap(({ pointer, spans }) =>
      spans.flatMap((span, i) =>
        marked(doc, span, { part: { tool: toolID(name, member), pointer }, declares: i === 0 }),
      ),
    ),
  );
  const findingMarks = advice.findings.flatMap((finding) =>
    finding.span ? marked(doc, finding.span, { finding }) : [],
  );
  view.dispatch({ effects: [origins.replace.of(originMarks), findings.replace.of(findingMarks)] });
}

export function findingsIn(state: EditorState): Diagnostic[] {
  // Tools that share a type share its findings.
  const distinct = new Map<string, Diagnostic>();
  for (const { from, to, value } of findings.between(state)) {
    const { severity, message, fix }: Finding = value.spec.finding;
    const shown = severity === "hint" ? "info" : severity; // the gutter has no mark for a hint
    distinct.set(`${from} ${message}`, { from, to, severity: shown, message: `${message}\n${fix}` });
  }
  return [...distinct.values()];
}

const sourcesOf = (state: EditorState, parts: Part[]) =>
  origins.between(state).filter(({ value }) => parts.some((part) => samePart(part, value.spec.part)));

export function light(view: EditorView, parts: Part[]): void {
  const distinct = new Map(sourcesOf(view.state, parts).map(({ from, to }) => [`${from} ${to}`, LIT.range(from, to)]));
  view.dispatch({ effects: lit.replace.of([...distinct.values()]) });
}

/** Where a part is declared, if that is still in the source. */
export function positionOf(state: EditorState, part: Part): number | undefined {
  return sourcesOf(state, [part]).find(({ value }) => value.spec.declares)?.from;
}
