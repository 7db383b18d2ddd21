/**
 * Decides when the next request may start. A wait that the endpoint asks of one request holds
 * back all the others and halves how many may be under way; each round of replies gives one back.
 */
export class Pacer {
  #allowed: number;
  #underWay = 0;
  #heldUntil = 0;
  #wake = () => {};

  constructor(
    private readonly most: number,
    private readonly signal: AbortSignal,
  ) {
    this.#allowed = most;
    signal.addEventListener("abort", () => this.#wake());
  }

  /** Waits for a place, which leave gives back. It is false once aborted. One caller may wait at a time. */
  async enter(): Promise<boolean> {
    while (!this.signal.aborted) {
      const wait = this.#heldUntil - Date.now();
      if (wait <= 0 && this.#underWay < Math.floor(this.#allowed)) {
        this.#underWay++;
        return true;
      }
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        if (wait > 0) setTimeout(resolve, wait);
      });
    }
    return false;
  }

  leave(): void {
    this.#underWay--;
    this.#allowed = Math.min(this.most, this.#allowed + 1 / this.#allowed);
    this.#wake();
  }

  holdBack(ms: number): void {
    this.#heldUntil = Math.max(this.#heldUntil, Date.now() + ms);
    this.#allowed = Math.max(1, this.#allowed / 2);
  }
}
