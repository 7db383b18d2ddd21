version: 1
prompt: Double 4.
lesson:
  title: Doubling <b>up</b>
  text: Press **Run**. <img src=x onerror="alert(1)">
  sources:
    go: |
      // Double doubles a number.
      func Double(n int) int { return 2 * n }
  exercises:
    - task: Get 42.
      hint: Half of it is 21.
      checks:
        - { label: The result is 42, count: calls, where: { name: double, result: 42 }, at_least: 1, at_most: 1 }
      solution: { prompt: Double 21. }
  quiz:
    - question: Who multiplies?
      answers:
        - { text: The model, reason: It only asks. }
        - { text: The function, correct: true, reason: The loop runs it. }
  next: second.yaml
