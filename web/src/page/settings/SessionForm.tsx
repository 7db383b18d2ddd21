import { originVerdicts } from "../state/access";
import { changeMemories, memories } from "../state/memories";
import { changeProject, project } from "../state/project";
import { session } from "../state/session";
import { CheckField, ListField, ObjectField, TextField } from "../ui/fields";
import { bind } from "./AgentForm";

export function SessionForm() {
  const { user_id, session_id, session_state } = project.value;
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
          placeholder={session.value.record.id}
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
        hint="Notes about this user, one a line. Tools read and add them, in every session."
        rows={3}
        value={memories.value.length > 0 ? memories.value : undefined}
        onChange={(notes) => changeMemories(memories.value, notes ?? [])}
      />
      <div class="columns">
        <ObjectField label="Dependencies" hint="For tools to read." {...bind("dependencies")} />
        <ObjectField label="Metadata" hint="For tools to read." {...bind("metadata")} />
      </div>
      {Object.entries(originVerdicts.value).map(([origin, allowed]) => (
        <CheckField
          key={origin}
          label={`Tools may reach ${origin}`}
          checked={allowed}
          onChange={(next) => (originVerdicts.value = { ...originVerdicts.value, [origin]: next })}
        />
      ))}
    </>
  );
}

function CurrentState() {
  const current = session.value;
  current.trace.watch();
  if (!current.trace.latest) return null;
  return (
    <ObjectField
      label="State now"
      hint="A change applies from the next prompt."
      value={current.editedState.value ?? current.trace.latest.state}
      onChange={(state) => {
        current.editedState.value = state ?? {};
        void current.save();
      }}
    />
  );
}
