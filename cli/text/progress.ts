import type { Progress } from '../../app/contract/results.ts';
import { inline, toolCall } from './format.ts';
import { modelNews } from './model.ts';
import { ticketProgress } from './offpeak.ts';

const PREFIX = 'stream: ';

/** Turns pushes into `--stream` text. The agent's words show as they arrive, each line behind a bar. */
export class ProgressText {
  #inLine = false;

  render(progress: Progress): string {
    switch (progress.type) {
      case 'following':
        return '';
      case 'text':
        return progress.delta.replace(/([^\n]*)(\n|$)/g, (piece, words: string, end: string) => {
          if (piece === '') return '';
          const start = this.#inLine ? '' : `${PREFIX}│ `;
          this.#inLine = end === '';
          return start + inline(words) + end;
        });
      case 'tool':
        return `${this.endLine()}${PREFIX}${inline(toolCall(progress))}\n`;
      case 'model':
        return `${this.endLine()}${PREFIX}${modelNews(progress.model)}\n`;
      case 'offpeak':
        return `${this.endLine()}${PREFIX}off-peak ${ticketProgress(progress.offpeak)}\n`;
    }
  }

  endLine(): string {
    const end = this.#inLine ? '\n' : '';
    this.#inLine = false;
    return end;
  }
}
