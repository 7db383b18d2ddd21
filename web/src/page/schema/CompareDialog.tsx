import type { Column, Compared } from "loupe";
import { useEffect, useState } from "preact/hooks";
import { changeExperiment, variants } from "../experiments/design";
import { toolkitAccess } from "../state/access";
import { loupe } from "../state/engine";
import { project } from "../state/project";
import { Dialog } from "../ui/Dialog";
import { counted } from "../ui/format";
import { isWithin } from "./lighting";
import { MarkedJSON } from "./MarkedJSON";
import type { Piece } from "./pieces";

interface Framework {
  id: string;
  title: string;
}

const OWN: Framework = { id: "loupe", title: "Loupe" };

/** One at a time, so that the first can be read while the rest load. */
function useColumns(frameworks: Framework[]): Record<string, Column | undefined> {
  const [columns, setColumns] = useState<Record<string, Column>>({});
  useEffect(() => {
    let isOpen = true;
    async function loadAll(): Promise<void> {
      for (const { id, title } of frameworks) {
        const failed = (error: Error) => ({
          id,
          title,
          version: "",
          tools: [],
          details: [],
          tokens: 0,
          error: error.message,
        });
        const column = await loupe
          .schemas(project.peek(), { ...toolkitAccess.peek(), only: id })
          .then((compared) => compared.columns.at(-1) as Column, failed);
        if (!isOpen) return;
        setColumns((before) => ({ ...before, [id]: column }));
        if (id === OWN.id && column.details.length === 0) return;
      }
    }
    void loadAll();
    return () => {
      isOpen = false;
    };
  }, []);
  return columns;
}

export function CompareDialog({ frameworks, onClose }: { frameworks: Framework[]; onClose(): void }) {
  const columns = useColumns([OWN, ...frameworks]);
  const own = columns[OWN.id];
  const [chosen, choose] = useState<string>();
  const key = chosen ?? own?.details[0]?.key;
  return (
    <Dialog title="Compare frameworks" help="schemas" onClose={onClose}>
      <p class="quiet">
        What each real framework sends a model for the same function, with the differences from Loupe marked. Add a
        column to the experiment to measure which one your model does best with.
      </p>
      {own && own.details.length > 1 && (
        <label>
          Function{" "}
          <select value={key} onChange={(event) => choose(event.currentTarget.value)}>
            {own.details.map(({ key }) => (
              <option key={key}>{key}</option>
            ))}
          </select>
        </label>
      )}
      {own?.details.length === 0 ? (
        <p class="empty">{own.error ?? "There is nothing to compare yet. Write a function in the source."}</p>
      ) : (
        <div class="columns">
          {[OWN, ...frameworks].map(({ id, title }) => (
            <ColumnView key={id} title={title} column={columns[id]} own={own} shown={key} />
          ))}
        </div>
      )}
    </Dialog>
  );
}

function ColumnView({ title, column, own, shown }: { title: string; column?: Column; own?: Column; shown?: string }) {
  const detail = column?.details.find(({ key }) => key === shown);
  const isWhole = column && own && column.details.length === own.details.length;
  const more = isWhole ? column.tokens - own.tokens : 0;
  return (
    <article aria-label={title} aria-busy={!column}>
      <header>
        <h3>
          {title} <span class="quiet">{column?.version}</span>
        </h3>
        <p class="quiet">
          {!column && "Loading…"}
          {isWhole && `about ${counted(column.tokens, "token")}${own.details.length > 1 ? " in all" : ""}`}
          {more !== 0 && ` (${more > 0 ? "+" : "−"}${Math.abs(more)})`}
        </p>
        {isWhole && <AddVariant column={column} />}
      </header>
      <div>
        {column?.error && <p class="failure">{column.error}</p>}
        {detail && column !== own && (
          <ul>
            {detail.differences.map(({ text }) => (
              <li key={text}>{text}</li>
            ))}
            {detail.differences.length === 0 && <li>Says the same as Loupe.</li>}
          </ul>
        )}
      </div>
      {detail && <MarkedSchema detail={detail} />}
    </article>
  );
}

/** A column that has been added before, and has changed since, takes the place of its variant. */
function AddVariant({ column }: { column: Column }) {
  const name = `As ${column.title} ${column.version}`.trim();
  const tool_options = Object.fromEntries(column.details.map((tool) => [tool.key, { definition: tool.function_json }]));
  const earlier = variants.value.find((variant) => variant.name === name);
  const isAdded = JSON.stringify(earlier?.tool_options) === JSON.stringify(tool_options);
  const others = variants.value.filter((variant) => variant !== earlier);
  return (
    <button
      type="button"
      disabled={isAdded}
      onClick={() => changeExperiment({ variants: [...others, { ...earlier, name, tool_options }] })}
    >
      {isAdded ? "In the experiment" : "Add to the experiment"}
    </button>
  );
}

function MarkedSchema({ detail }: { detail: Compared }) {
  const marked = detail.differences.flatMap(({ pointers }) => pointers ?? []);
  const markOf = ({ entry, pointer }: Piece) =>
    marked.some((outer) => isWithin(entry ?? pointer, outer)) ? "differs" : undefined;
  return <MarkedJSON json={detail.function_json} markOf={markOf} />;
}
