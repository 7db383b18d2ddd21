version: 1
sample_data: true
prompt: Save "Night trains" to read later, then show the reading list.
lesson:
  title: Toolkits
  text: |
    A toolkit is a set of tools that share settings or state. Here two tools share one reading list. Press **Run**:
    the first call saves a title, and the second finds it.

    The model knows nothing of toolkits. It gets two separate schemas.

    Common needs have toolkits ready made: web search, share prices, files. They are listed under **Toolkits**, below
    the source. Their options are yours and not the model's, so `fixed_max_results` holds whatever it asks for.

    **Sample data** is on in this lesson. Searches need no network, their results are invented, and the links lead
    nowhere. The demo model ignores instructions and always lists the links that it gets; a real one has to be told.
  exercises:
    - task: |
        Build a news agent. Add `DuckDuckGoTools` with `fixed_max_results` set to 3, instruct the agent to cite its
        links, and ask `Search for today's technology news`.
      hint: |
        Tick it under **Toolkits** and open its **Options**; instructions are under **Agent**. Or, in Python, import it
        from `agno.tools.duckduckgo`, add `DuckDuckGoTools(fixed_max_results=3)` to `tools`, and give `instructions`.
      checks:
        - { label: A search returns three results, count: calls, where: { name: search, result.results.length: 3 } }
        - label: The option sets that number, not the prompt
          count: calls
          where: { name: search, arguments.max_results: 3 }
          at_most: 0
        - { label: The instructions ask for links, count: requests, where: { system: [link, source, cite, url] } }
        - label: They do not forbid links
          count: requests
          where: { system: [not cite, never cite, "don't cite", no links, without links] }
          at_most: 0
        - { label: The search is for news, count: runs, where: { prompt: news } }
        - { label: The answer has a link, count: runs, where: { answer: "https://" } }
      solution:
        prompt: Search for today's technology news
        agent:
          instructions: [Cite the link of every story.]
          tools: [{ toolkit: DuckDuckGoTools, options: { fixed_max_results: 3 } }]
      wrong_answers:
        - { mistake: There is no instruction, after_solution: true, agent: { instructions: [] } }
        - {
            mistake: The instruction is about something else,
            after_solution: true,
            agent: { instructions: [Be brief.] },
          }
        - { mistake: It says the opposite, after_solution: true, agent: { instructions: [Do not cite links.] } }
        - { mistake: The option is not set, after_solution: true, agent: { tools: [DuckDuckGoTools] } }
        - mistake: The prompt sets the number
          after_solution: true
          prompt: Search for today's technology news, with max results 3
          agent: { tools: [DuckDuckGoTools] }
        - mistake: The option has another value
          after_solution: true
          agent: { tools: [{ toolkit: DuckDuckGoTools, options: { fixed_max_results: 4 } }] }
  quiz:
    - question: What does the model get for a toolkit with two tools?
      answers:
        - text: One schema for the toolkit
          reason: The protocol knows only functions. The grouping is for you.
        - text: Two schemas
          correct: true
          reason: One for each tool, as if they had been written apart.
    - question: "`fixed_max_results` is 3, and the model asks for 10 results. How many does it get?"
      answers:
        - text: "3"
          correct: true
          reason: The toolkit's code applies the option, and the model cannot change it.
        - text: "10"
          reason: An argument is only a request. The option replaces it.
  sources:
    go: |
      package tools

      //loupe:toolkit
      var reading = &ReadingList{titles: []string{}}

      type ReadingList struct{ titles []string }

      // SaveForLater keeps a title to read.
      func (r *ReadingList) SaveForLater(title string) string {
      	r.titles = append(r.titles, title)
      	return "saved"
      }

      // ReadingList gives the titles that are kept.
      func (r *ReadingList) ReadingList() []string {
      	return r.titles
      }
    python: |
      from agno.agent import Agent
      from agno.tools import Toolkit


      class ReadingList(Toolkit):
          def __init__(self):
              self.titles = []
              tools = [self.save_for_later, self.reading_list]
              super().__init__(name="reading", tools=tools)

          def save_for_later(self, title: str) -> str:
              """Keep a title to read."""
              self.titles.append(title)
              return "saved"

          def reading_list(self) -> list[str]:
              """Give the titles that are kept."""
              return self.titles


      agent = Agent(tools=[ReadingList()])
    typescript: |
      // The functions of one module share its variables.
      const titles: string[] = [];

      /** Keeps a title to read. */
      export function save_for_later(title: string) {
        titles.push(title);
        return "saved";
      }

      /** Gives the titles that are kept. */
      export function reading_list() {
        return titles;
      }
