import { type ReactNode, useId } from 'react';
import type { PendingQuestion, Question, QuestionAnswer } from '../../contract/requests.ts';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { factLine } from '../i18n/format.ts';
import { t } from '../i18n/translate.ts';
import { callHost } from '../state/bridge.ts';
import { useDraft } from '../state/drafts.ts';
import { useAction } from '../state/use-action.ts';
import { Button } from '../ui/button.tsx';
import { TextField } from '../ui/text-field.tsx';
import { Card, CardFoot } from './card.tsx';

interface Draft {
  picked: string[];
  text: string;
}

const BLANK: Draft = { picked: [], text: '' };
const NO_DRAFTS: Record<number, Draft> = {};

/** All that is on screen is sent. A single choice takes one answer, so words beside it join it as one text. */
function toAnswer(question: Question, { picked, text }: Draft): QuestionAnswer | null {
  const words = text.trim();
  if (words === '') return picked.length > 0 ? { picked } : null;
  return question.multiSelect ? { picked, text: words } : { text: [...picked, words].join(', ') };
}

interface QuestionFieldsProps {
  question: Question;
  draft: Draft;
  settled: boolean;
  onChange(draft: Draft): void;
  onEnter(): void;
}

function QuestionFields({ question, draft, settled, onChange, onEnter }: QuestionFieldsProps): ReactNode {
  const group = useId();
  const { options, multiSelect } = question;
  const hasOptions = options.length > 0;

  function pick(value: string): void {
    const wanted = (other: string): boolean =>
      multiSelect ? draft.picked.includes(other) !== (other === value) : other === value;
    onChange({ ...draft, picked: options.map((option) => option.value).filter(wanted) });
  }

  return (
    <fieldset className="question">
      <legend>
        <span className="meta">
          {factLine(question.header, hasOptions && t(multiSelect ? 'question.pickAny' : 'question.pickOne'))}
        </span>
        <span className="prose">{question.question}</span>
      </legend>
      {options.map((option) => (
        <label key={option.value} className="option">
          <input
            type={multiSelect ? 'checkbox' : 'radio'}
            name={group}
            checked={draft.picked.includes(option.value)}
            aria-disabled={!settled || undefined}
            onChange={() => settled && pick(option.value)}
            onKeyDown={(event) => event.key === 'Enter' && onEnter()}
          />
          <span className="grow">
            {option.label}
            {option.description && <span className="meta prose">{option.description}</span>}
            {typeof option.preview === 'string' && <code className="meta prose">{option.preview}</code>}
          </span>
        </label>
      ))}
      <TextField
        label={t(!hasOptions ? 'question.free' : multiSelect ? 'question.more' : 'question.other')}
        value={draft.text}
        // Starting one's own answer gives up the single choice. Picking one afterwards keeps both.
        onChange={(text) => onChange({ text, picked: multiSelect || draft.text ? draft.picked : [] })}
        onEnter={onEnter}
      />
      {!multiSelect && draft.picked.length > 0 && draft.text.trim() && (
        <p className="meta">{t('question.both')}</p>
      )}
    </fieldset>
  );
}

interface QuestionCardProps {
  session: SessionSnapshot;
  request: PendingQuestion;
}

export function QuestionCard({ session, request }: QuestionCardProps): ReactNode {
  const { requestId, questions } = request;
  const [drafts, setDrafts] = useDraft(`answers:${requestId}`, NO_DRAFTS);
  const action = useAction();
  const answers = questions.flatMap((question, index) => toAnswer(question, drafts[index] ?? BLANK) ?? []);
  const complete = answers.length === questions.length;
  const submit = (): void => action.run(() => callHost('answer', { id: session.id, requestId, answers }));
  const typed = Object.values(drafts)
    .map(({ text }) => text.trim())
    .filter(Boolean)
    .join('\n');
  const decline = (): void =>
    action.run(() => callHost('deny', { id: session.id, requestId, reason: typed || undefined }));

  return (
    <Card
      cardId={requestId}
      session={session}
      icon="message"
      title={t('question.title', { count: questions.length })}
      since={request.at}
    >
      {(settled) => (
        <>
          {questions.map((question, index) => (
            <QuestionFields
              // biome-ignore lint/suspicious/noArrayIndexKey: answers go by position too
              key={index}
              question={question}
              draft={drafts[index] ?? BLANK}
              settled={settled}
              onChange={(draft) => setDrafts({ ...drafts, [index]: draft })}
              onEnter={() => settled && complete && submit()}
            />
          ))}
          <CardFoot error={action.error}>
            <div className="actions">
              <span className="meta grow">
                {questions.length > 1 &&
                  t('question.progress', { answered: answers.length, total: questions.length })}
              </span>
              <Button blocked={!settled || action.busy} onPress={decline}>
                {t(typed ? 'question.declineSaying' : 'question.decline')}
              </Button>
              <Button kind="primary" blocked={!settled || !complete || action.busy} onPress={submit}>
                {t('question.submit')}
              </Button>
            </div>
          </CardFoot>
        </>
      )}
    </Card>
  );
}
