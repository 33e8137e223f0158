import * as z from 'zod';
import { ExecutorError } from '../../contract/errors.ts';
import type { Env } from '../../shared/paths.ts';
import type { Secrets } from '../base/secrets.ts';
import type { Prepared } from '../sessions/prepare.ts';
import {
  type AccountProvider,
  entitle,
  findAccountProvider,
  modelIdIn,
  turnOn,
} from '../zcode/account-provider.ts';
import { codeOfTurnError, describeTurnError, type TurnError } from '../zcode/protocol.ts';
import { CredentialError, readLogin } from '../zcode/providers/account.ts';
import type { ModelAccess } from '../zcode/providers/choose.ts';
import type { Rpc } from '../zcode/rpc.ts';
import type { Admission, Funding } from './funding.ts';

const SEND_ORDINARILY = 'send without --start-plan to use plan quota';

const HeadersRequest = z.object({ providerId: z.string() });

interface StartPlanAccess {
  provider: AccountProvider;
  jwt: string;
}

function refusal(message: string): ExecutorError {
  return new ExecutorError('start-plan-refused', message);
}

async function startPlanAccess(env: Env, secrets: Secrets, model: ModelAccess): Promise<StartPlanAccess> {
  const { startPlanFamily, jwt } = await readLogin(env).catch((error: unknown) => {
    throw error instanceof CredentialError
      ? refusal(`Start Plan runs on the ZCode login. ${error.message}`)
      : error;
  });
  secrets.add(jwt);
  const id = `account:${startPlanFamily}-start-plan`;
  const provider = findAccountProvider(model.install, id);
  if (!provider)
    throw refusal(`This ZCode has no Start Plan entry (${id}). Update the ZCode App, or ${SEND_ORDINARILY}.`);
  if (!modelIdIn(provider, model.modelId)) {
    throw refusal(
      `Start Plan does not serve ${model.modelId}, only ${provider.modelIds.join(', ')}. Make a session with one of those (\`zcode-executor new --tier fast\`), or ${SEND_ORDINARILY}.`,
    );
  }
  return { provider, jwt };
}

export async function admitStartPlan(secrets: Secrets, { env, access }: Prepared): Promise<Admission> {
  const startPlan = { providerId: (await startPlanAccess(env, secrets, access)).provider.id };
  return { item: { startPlan }, receipt: { startPlan } };
}

/** The Start Plan subscription of the ZCode login pays. */
export function startPlanFunding(env: Env, secrets: Secrets, onStart: (providerId: string) => void): Funding {
  let access: StartPlanAccess | undefined;
  return {
    kind: 'start-plan',
    ownTurnOnly: true,
    async prepareSend(rpc: Rpc, model: ModelAccess): Promise<object> {
      access = await startPlanAccess(env, secrets, model);
      await entitle(rpc, access.provider, 'start-plan');
      return turnOn(access.provider, model);
    },
    turnAccepted(): void {
      if (access) onStart(access.provider.id);
    },
    runtimeHeaders(params: unknown): object {
      // The login token goes to this one provider, whichever other may ask.
      return access && HeadersRequest.safeParse(params).data?.providerId === access.provider.id
        ? { headersApplied: true, requestAuth: { apiKey: access.jwt } }
        : { headersApplied: false, errorMessage: 'This turn has credentials for Start Plan only.' };
    },
    explain,
  };
}

function explain(error: TurnError): string | undefined {
  const said = describeTurnError(error);
  if (codeOfTurnError(error) === '3007' || /captcha/i.test(said)) {
    return `Start Plan asked for a captcha, which only the ZCode App can answer (${said}). Use the App, or ${SEND_ORDINARILY}.`;
  }
  if (codeOfTurnError(error) === '1005' || /exceed quota/i.test(said)) {
    return `Start Plan has no quota left (${said}). Wait until it is renewed, or ${SEND_ORDINARILY}.`;
  }
  return undefined;
}
