import { current } from "../../document/library";
import { parseExactly } from "../../document/values";
import { stateAsJSON } from "../../trace/model";
import { changeProject, project } from "../state/project";
import { changeMemories, memories, session, trace } from "../state/session";
import { CheckField, ListField, ObjectField, TextField } from "../ui/fields";
import { bind } from "./AgentForm";

export function SessionForm() {
  const { user_id, session_id, session_state } = project.value;
  const { origins } = current.value;
  return (
    <>
      <div class="columns">
        <TextField
          label="User id"
          placeholder="none"
          value={user_id}
          onChange={(user_id) => changeProject({ user_id })}
        />
        <TextField
          label="Session id"
          placeholder={session.value.root}
          value={session_id}
          onChange={(session_id) => changeProject({ session_id })}
        />
      </div>
      <CurrentState />
      <ObjectField
        label="Starting state"
        hint="What a new session begins with."
        placeholder='{"role": "finance"}'
        value={session_state}
        onChange={(session_state) => changeProject({ session_state })}
      />
      <ListField
        label="Memories"
        hint="Notes about this user, one a line. Tools read and add them, in every session of this project."
        rows={3}
        value={memories.value.length > 0 ? memories.value : undefined}
        onChange={(notes) => changeMemories(current.value, user_id ?? "", memories.value, notes ?? [])}
      />
      <div class="columns">
        <ObjectField label="Dependencies" hint="For tools to read." {...bind("dependencies")} />
        <ObjectField label="Metadata" hint="For tools to read." {...bind("metadata")} />
      </div>
      {Object.entries(origins.value).map(([origin, allowed]) => (
        <CheckField
          key={origin}
          label={`Tools may reach ${origin}`}
          checked={allowed}
          onChange={(next) => (origins.value = { ...origins.value, [origin]: next })}
        />
      ))}
    </>
  );
}

function CurrentState() {
  const own = session.value;
  trace.value.watch();
  const { latest } = trace.value;
  if (!latest) return null;
  return (
    <ObjectField<object>
      label="State now"
      hint="A change applies from the next prompt."
      value={parseExactly(own.record.value.editedState ?? stateAsJSON(latest.state))}
      onChange={(state = {}) => {
        own.change({ editedState: JSON.stringify(state) });
        void own.save();
      }}
    />
  );
}
