import type { Agent } from "loupe";
import { patched } from "../../document/values";
import { agent, changeAgent } from "../state/project";
import { NumberField, TextField } from "../ui/fields";
import { InstructionsField, ToolNamesField } from "./AgentForm";

export function TeamForm() {
  const members = agent.value.members ?? [];
  const setMembers = (next: Agent[]) => changeAgent({ members: next.length > 0 ? next : undefined });
  return (
    <>
      <p class="quiet">
        With members, the agent leads a team: it delegates tasks, and each member's run nests in the trace.
      </p>
      {members.map((member, i) => {
        const change = (changes: Partial<Agent>) => setMembers(members.with(i, patched(member, changes)));
        return (
          <fieldset key={i} class="stack card">
            <legend>Member {i + 1}</legend>
            <div class="columns">
              <TextField label="Name" value={member.name} onChange={(name) => change({ name })} />
              <NumberField
                label="Tool call limit"
                whole
                placeholder="none"
                value={member.tool_call_limit}
                onChange={(tool_call_limit) => change({ tool_call_limit })}
              />
            </div>
            <TextField
              label="Role"
              hint="The leader chooses by it."
              value={member.role}
              onChange={(role) => change({ role })}
            />
            <ToolNamesField
              of={member}
              onChange={change}
              label="Tools"
              hint="Names between commas. The leader is no longer offered them."
            />
            <InstructionsField of={member} onChange={change} />
            <div class="row">
              <button type="button" onClick={() => setMembers(members.toSpliced(i, 1))}>
                Remove member {i + 1}
              </button>
            </div>
          </fieldset>
        );
      })}
      <div class="row">
        <button type="button" onClick={() => setMembers([...members, { name: `Member ${members.length + 1}` }])}>
          Add a member
        </button>
      </div>
    </>
  );
}
