import { useRef, useState } from 'react';
import { saidOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';

export interface Action {
  /** Does nothing while an earlier run is under way. */
  run(work: () => Promise<unknown>): void;
  busy: boolean;
  error: Message | null;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ busy: false, error: null });
  // State would be a render too late for the second of two quick clicks.
  const running = useRef(false);

  async function run(work: () => Promise<unknown>): Promise<void> {
    if (running.current) return;
    running.current = true;
    setState({ busy: true, error: null });
    const error = await work().then(() => null, saidOf);
    running.current = false;
    setState({ busy: false, error });
  }
  return { ...state, run };
}
