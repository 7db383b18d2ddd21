import type { Description, ToolDetail, Variant } from "loupe";
import { useEffect, useState } from "preact/hooks";
import { patched } from "../../document/values";
import { loupe } from "../state/engine";
import { mayRun, project } from "../state/project";
import { Disclosure } from "../ui/Disclosure";
import { CheckField, TextField, toggled } from "../ui/fields";
import { quietAccess } from "./standing";

/** Typing must rest this long before the variant's source is read. */
const READ_DELAY_MS = 200;

interface Props {
  variant: Variant;
  onChange(changes: Partial<Variant>): void;
}

/** What the variant's source offers, before the variant's other changes. */
function useDescription({ source }: Variant): Description | undefined {
  const [found, setFound] = useState<Description>();
  useEffect(() => {
    if (!mayRun.value) return;
    let current = true;
    const read = async () => {
      const asked = { ...project.value, source: source ?? project.value.source, experiment: undefined };
      const described = await loupe.describe(asked, quietAccess.value);
      if (current) setFound(described);
    };
    const timer = setTimeout(read, found ? READ_DELAY_MS : 0);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [source, mayRun.value]);
  return found;
}

const unlessEmpty = <Value extends object>(value: Value) => (Object.keys(value).length > 0 ? value : undefined);

/** Which tools a variant offers, in what order, and under what names and descriptions. */
export function VariantTools({ variant, onChange }: Props) {
  const description = useDescription(variant);
  const { tool_order = [], exclude_tools, tool_options } = variant;
  const declared = description?.details.filter(({ excluded, member }) => !excluded && !member) ?? [];
  const rank = ({ key }: ToolDetail) => (tool_order.includes(key) ? tool_order.indexOf(key) : tool_order.length);
  const tools = declared.toSorted((a, b) => rank(a) - rank(b));
  const reorder = (next: ToolDetail[]) =>
    onChange({ tool_order: next.every((tool, i) => tool === declared[i]) ? undefined : next.map(({ key }) => key) });
  const reword = (key: string, changes: { name?: string; description?: string }) => {
    const own = unlessEmpty(patched(tool_options?.[key], changes));
    onChange({ tool_options: unlessEmpty(patched(tool_options, { [key]: own })) });
  };
  return (
    <fieldset class="stack">
      <legend>Tools</legend>
      {description?.diagnostics
        .filter(({ severity }) => severity === "error")
        .map(({ line, message }) => (
          <p key={`${line} ${message}`} class="failure">
            {line ? `Line ${line}: ${message}` : message}
          </p>
        ))}
      {exclude_tools && (
        <CheckField
          label="Do not ask the cases that expect a tool that is left out"
          checked={variant.skip_excluded_cases}
          onChange={(on) => onChange({ skip_excluded_cases: on || undefined })}
        />
      )}
      <ul class="records variant-tools">
        {tools.map((tool, i) => {
          const { key, name, function_json } = tool;
          const own = tool_options?.[key];
          return (
            <li key={key}>
              <input
                type="checkbox"
                aria-label={`Offer ${name}`}
                checked={!exclude_tools?.includes(key)}
                onChange={({ currentTarget }) =>
                  onChange({ exclude_tools: toggled(exclude_tools, key, !currentTarget.checked) })
                }
              />
              <div class="name">
                <Disclosure
                  summary={`${name}${own?.name ? ` → ${own.name}` : ""}${own?.description ? " (described anew)" : ""}`}
                >
                  <TextField
                    label={`Name of ${name}`}
                    placeholder={name}
                    value={own?.name}
                    onChange={(next) => reword(key, { name: next?.trim() })}
                  />
                  <TextField
                    label={`Description of ${name}`}
                    placeholder={JSON.parse(function_json).description}
                    rows={2}
                    value={own?.description}
                    onChange={(next) => reword(key, { description: next })}
                  />
                </Disclosure>
              </div>
              {Object.entries({ up: i - 1, down: i + 1 }).map(([way, to]) => (
                <button
                  key={way}
                  type="button"
                  aria-label={`Move ${name} ${way}`}
                  disabled={!tools[to]}
                  onClick={({ currentTarget }) => {
                    reorder(tools.toSpliced(i, 1).toSpliced(to, 0, tool));
                    requestAnimationFrame(() => currentTarget.focus()); // an element that is moved loses the focus
                  }}
                >
                  {way === "up" ? "↑" : "↓"}
                </button>
              ))}
            </li>
          );
        })}
      </ul>
      {tools.length > 2 && (
        <div class="row">
          <button type="button" onClick={() => reorder(tools.toReversed())}>
            Reverse the order
          </button>
        </div>
      )}
    </fieldset>
  );
}
