version: 1
prompt: Delete the note "Holiday plans".
lesson:
  title: Confirmation
  text: |
    Press **Run**, and the note is deleted with no question asked. (Only in pretence: this tool deletes nothing.)

    A call that is hard to undo should wait for a person. With `requires_confirmation`, the loop checks the arguments
    and then **pauses** before the tool runs. You see exactly what would be done, and approve or reject it.

    A rejection is not a failure. The model gets it, with your note, in place of the result. A real model can then try
    something else; the demo model just reports it.

    A paused run is only its log, so it can wait as long as you like. Try reloading the page before you decide.
  exercises:
    - task: Make `delete_note` wait for confirmation. Run, and approve the call.
      hint: |
        In Go and TypeScript, put `//loupe:tool requires_confirmation` on the line above the function. In Python,
        put `@tool(requires_confirmation=True)` there.
      checks:
        - { label: The run pauses at delete_note, count: pauses, where: { name: delete_note, kind: confirmation } }
        - { label: The call then runs, count: calls, where: { name: delete_note, ran: true } }
      solution:
        go: &confirmed-go { replace: func DeleteNote, with: "//loupe:tool requires_confirmation\nfunc DeleteNote" }
        typescript: &confirmed-typescript
          replace: export function delete_note
          with: "//loupe:tool requires_confirmation\nexport function delete_note"
        python:
          &confirmed-python { replace: def delete_note, with: "@tool(requires_confirmation=True)\ndef delete_note" }
        decision: { approve: true }
      wrong_answers:
        - mistake: The other tool waits
          go: { replace: func ReadNote, with: "//loupe:tool requires_confirmation\nfunc ReadNote" }
        - { mistake: An instruction stands in for the pause, agent: { instructions: [Ask before you delete.] } }
        - { mistake: The call is rejected, after_solution: true, decision: { approve: false } }
    - task: Run again, and reject the call with the note `Keep it`.
      checks:
        - { label: The run pauses at delete_note, count: pauses, where: { name: delete_note, kind: confirmation } }
        - label: The call does not run, and the model gets your note
          count: calls
          where: { name: delete_note, ran: false, error: keep it }
        - { label: The note is not deleted, count: calls, where: { name: delete_note, ran: true }, at_most: 0 }
      solution:
        go: *confirmed-go
        typescript: *confirmed-typescript
        python: *confirmed-python
        decision: { approve: false, note: Keep it }
      wrong_answers:
        - { mistake: The call is approved, after_solution: true, decision: { approve: true } }
        - { mistake: There is no note, after_solution: true, decision: { approve: false } }
  quiz:
    - question: While the run is paused, how much of the tool has run?
      answers:
        - text: None of it
          correct: true
          reason: The pause comes before the tool and its hooks.
        - text: All of it, but the result is held back
          reason: Then a rejection would come too late to undo anything.
    - question: Should `read_note` need confirmation too?
      answers:
        - text: Yes, every tool should
          reason: People who are asked all the time approve without reading.
        - text: Not unless the notes are sensitive
          correct: true
          reason: Keep the question for calls that cost something, reveal something or cannot be undone.
  sources:
    go: |
      package tools

      // ReadNote gives the text of a note.
      func ReadNote(title string) string {
      	return title + ": take the night train" // sample data
      }

      // DeleteNote removes a note for good.
      func DeleteNote(title string) string {
      	return "deleted " + title
      }
    python: |
      from agno.agent import Agent
      from agno.tools import tool


      def read_note(title: str) -> str:
          """Give the text of a note."""
          return f"{title}: take the night train"  # sample data


      def delete_note(title: str) -> str:
          """Remove a note for good."""
          return f"deleted {title}"


      agent = Agent(tools=[read_note, delete_note])
    typescript: |
      /** Gives the text of a note. */
      export function read_note(title: string) {
        return `${title}: take the night train`; // sample data
      }

      /** Removes a note for good. */
      export function delete_note(title: string) {
        return `deleted ${title}`;
      }
