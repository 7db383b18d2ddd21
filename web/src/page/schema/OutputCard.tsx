import type { OutputDetail } from "loupe";
import { Code } from "../ui/Code";

/** The form that an agent's answer must have. */
export function OutputCard({ output: { schema_json, wrapped, member } }: { output: OutputDetail }) {
  return (
    <article class="tool" aria-label={member ? `Output schema of ${member}` : "Output schema"}>
      <header>
        <h3>The answer</h3>
      </header>
      <div class="badges">
        <span class="badge">output_schema</span>
        {member && <span class="badge">member: {member}</span>}
      </div>
      <Code text={schema_json} />
      <p class="quiet">
        {wrapped && "Providers take only an object, so the answer is asked for inside one, and taken out again. "}
        An answer that does not fit goes back to the model, twice at most.
      </p>
    </article>
  );
}
