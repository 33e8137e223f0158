import { useEffect, useState } from 'react';
import type { Params, Results } from '../../contract/api.ts';
import { saidOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import type { PanelMethod } from '../../contract/traits.ts';
import { callHost } from './bridge.ts';
import { useVisible } from './store.ts';

export interface Query<Data> {
  /** The last answer stays while the next one loads, so that nothing blinks. */
  data: Data | null;
  error: Message | null;
  loading: boolean;
}

/**
 * Asks the host now, and again when the panel is shown or `params` or `revision` change. Never while hidden, nor
 * while `params` is null.
 */
export function useQuery<M extends PanelMethod>(
  method: M,
  params: Params<M> | null,
  revision: string | number = 0,
): Query<Results[M]> {
  const visible = useVisible();
  const [query, setQuery] = useState<Query<Results[M]>>({ data: null, error: null, loading: true });

  // biome-ignore lint/correctness/useExhaustiveDependencies: `params` counts by value, and `revision` only triggers
  useEffect(() => {
    if (!visible || !params) return;
    let wanted = true;
    setQuery((before) => ({ ...before, loading: true }));
    callHost(method, params).then(
      (data) => wanted && setQuery({ data, error: null, loading: false }),
      (error) => wanted && setQuery({ data: null, error: saidOf(error), loading: false }),
    );
    return () => {
      wanted = false;
    };
  }, [method, JSON.stringify(params), revision, visible]);
  return params ? query : { data: null, error: null, loading: false };
}
