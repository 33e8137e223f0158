import { ExecutorError, saidOf } from '../../contract/errors.ts';
import { type Message, verbatim } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import type { Env } from '../../shared/paths.ts';
import type { Secrets } from '../base/secrets.ts';
import {
  type AccountProvider,
  entitle,
  findAccountProvider,
  modelIdIn,
  turnOn,
} from '../zcode/account-provider.ts';
import type { TurnFailure } from '../zcode/agent-events.ts';
import { CredentialError, readLogin } from '../zcode/providers/account.ts';
import type { Funding, Sender, Strategy } from './funding.ts';
import type { FundingPort } from './funding-port.ts';

interface StartPlanAccess {
  provider: AccountProvider;
  jwt: string;
}

function refusal(message: Message): ExecutorError {
  return new ExecutorError('start-plan-refused', message);
}

export async function startPlanAccess(secrets: Secrets, { env, access }: Sender): Promise<StartPlanAccess> {
  const { startPlanFamily, jwt } = await readLogin(env).catch((error: unknown) => {
    throw error instanceof CredentialError
      ? refusal(say('start-plan-no-login', { cause: saidOf(error) }))
      : error;
  });
  secrets.add(jwt);
  const id = `account:${startPlanFamily}-start-plan`;
  const provider = findAccountProvider(access.install, id);
  if (!provider) throw refusal(say('start-plan-no-entry', { id }));
  if (!modelIdIn(provider, access.modelId))
    throw refusal(
      say('start-plan-no-model', { model: access.modelId, served: provider.modelIds.join(', ') }),
    );
  return { provider, jwt };
}

function explain({ code, description: said }: TurnFailure): Message {
  if (code === '3007' || /captcha/i.test(said)) return say('start-plan-captcha', { said });
  return code === '1005' || /exceed quota/i.test(said) ? say('start-plan-spent', { said }) : verbatim(said);
}

/** The Start Plan subscription of the ZCode login pays. */
export function startPlanStrategy({ secrets }: FundingPort): Strategy {
  return {
    refusalCode: 'start-plan-refused',
    async admit(_claimant, sender) {
      const providerId = (await startPlanAccess(secrets, sender)).provider.id;
      return { payment: { kind: 'start-plan', providerId }, receipt: {} };
    },
  };
}

export function startPlanFunding(port: FundingPort, env: Env): Funding {
  let paying: StartPlanAccess | undefined;
  return {
    ownTurnOnly: true,
    keepsRequests: false,
    async prepareSend(rpc, access) {
      paying = await startPlanAccess(port.secrets, { env, access });
      await entitle(rpc, paying.provider, 'start-plan');
      return turnOn(paying.provider, access);
    },
    turnAccepted: () => port.note({ type: 'executor.startplan.started', providerId: paying?.provider.id }),
    // The login token goes to this one provider, whichever other may ask.
    tokenFor: (providerId) => (paying?.provider.id === providerId ? paying.jwt : null),
    afterFailure: explain,
  };
}
