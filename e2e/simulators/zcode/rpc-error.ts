export class RpcError extends Error {
  readonly code: number;
  readonly data: unknown;

  constructor(code: number, message: string, data?: unknown) {
    super(message);
    this.code = code;
    this.data = data;
  }
}

/** Any exception inside ZCode. */
export function internalError(message: string): RpcError {
  return new RpcError(-32603, message, { name: 'Error', stack: `Error: ${message}\n    at zcode.cjs:1:1` });
}

/** Ends a turn with `turn.failed`. */
export class TurnFailure extends Error {
  readonly code: string | undefined;

  constructor(message: string, code?: string, cause?: string) {
    super(message, { cause });
    this.code = code;
  }

  /** A modern ZCode names the innermost cause, and may keep the service's code only in `attribution`. */
  toPayload(isModern: boolean): object {
    const { message, code, cause } = this;
    const detail = [cause ?? [], 'provider=zcode-executor retryable=false'].flat().join('\n');
    const error = { type: 'model_error', message, code, detail };
    if (!isModern) return error;
    const providerErrorCode = /^\d+$/.test(code ?? '') ? code : undefined;
    return {
      ...error,
      code: providerErrorCode ? 'PROVIDER_BUSINESS_ERROR' : code,
      underlyingErrorMessage: cause ?? message,
      attribution: { providerErrorCode, retryable: false },
    };
  }
}

interface FailureFacts {
  reason: string;
  retryable: boolean;
  statusCode?: number;
  errorCode?: string;
  providerErrorCode?: string;
  retryAfterMs?: number;
}

/** One attempt at a model call that failed. It ends the turn unless it is retried. */
export class ModelFailure extends TurnFailure {
  readonly facts: FailureFacts;

  constructor(message: string, facts: FailureFacts) {
    const errorCode = facts.reason === 'rate_limited' ? 'model_rate_limited' : 'model_request_failed';
    super(message, facts.providerErrorCode ?? errorCode);
    this.facts = { errorCode, ...facts };
  }
}
