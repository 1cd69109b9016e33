/** Runs one job at a time. Of those that arrive meanwhile, only the last is run. */
export class Latest {
  #waiting?: (isOutdated: () => boolean) => Promise<void>;
  #isBusy = false;

  get isBusy(): boolean {
    return this.#isBusy;
  }

  async request(job: (isOutdated: () => boolean) => Promise<void>): Promise<void> {
    this.#waiting = job;
    if (this.#isBusy) return;
    this.#isBusy = true;
    try {
      while (this.#waiting) {
        const next = this.#waiting;
        this.#waiting = undefined;
        await next(() => this.#waiting !== undefined);
      }
    } finally {
      this.#isBusy = false;
    }
  }
}
