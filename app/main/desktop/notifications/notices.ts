import { basename, relative } from 'node:path';
import { escapeControls } from '../../../contract/escape.ts';
import type { PendingRequest } from '../../../contract/requests.ts';
import type { SessionSnapshot } from '../../../contract/sessions.ts';
import { isInside } from '../../../shared/paths.ts';
import type { Translate } from '../translations.ts';

/** Something to tell the person. */
export type Announcement = { session: SessionSnapshot } & (
  | { kind: 'request'; request: PendingRequest }
  | { kind: 'ended' | 'task-at-rest' | 'interrupted' | 'off-peak-started' }
);

export interface Notice {
  title: string;
  body: string;
}

/** One line of at most `length` characters, in which nothing is hidden and a cut shows. */
function line(text: string, length: number): string {
  const characters = [...text.slice(0, 2 * length + 1)];
  const kept = characters.length > length ? `${characters.slice(0, length).join('')}…` : text;
  return escapeControls(kept).replace(/[\n\u2028\u2029]/g, ' ↵ ');
}

function subjectOf(request: PendingRequest, cwd: string, t: Translate): string {
  if (request.kind === 'question') return request.questions[0]?.question ?? '';
  const { command, file_path: path, url } = request.input;
  if (typeof command === 'string') return command;
  if (typeof path === 'string') return isInside(cwd, path) ? relative(cwd, path) : path;
  return typeof url === 'string' ? url : t(request.why);
}

function headlineAndDetail(announcement: Announcement, t: Translate): [string, string | null] {
  const { last, cwd, staleReason, totals, unclearedEdits, taskDetail: task } = announcement.session;
  switch (announcement.kind) {
    case 'request': {
      const { request } = announcement;
      if (request.kind === 'permission' && request.opens?.kind === 'host')
        return [t('notice.network'), t(request.why)];
      const headline =
        request.kind === 'question'
          ? t('notice.question')
          : t('notice.permission', { tool: line(request.toolName, 40) });
      return [headline, subjectOf(request, cwd, t)];
    }
    case 'ended': {
      if (last?.outcome !== 'done') {
        return [
          t(last?.outcome === 'timeout' ? 'notice.timeout' : 'notice.failed'),
          last?.reason ? t(last.reason) : null,
        ];
      }
      if (unclearedEdits > 0) return [t('notice.done'), t('notice.uncleared', { count: unclearedEdits })];
      const count = totals.files;
      return [t('notice.done'), t('notice.files', { count })];
    }
    case 'task-at-rest':
      if (task?.state === 'failed') return [t('notice.failed'), t(task.failure.reason)];
      return [t('notice.ready'), t('notice.files', { count: task?.size?.files ?? totals.files })];
    case 'interrupted':
      return [t('notice.interrupted'), staleReason && t(staleReason)];
    case 'off-peak-started':
      return [t('notice.offPeak'), t('notice.offPeakDetail')];
  }
}

export function noticeOf(announcement: Announcement, t: Translate): Notice {
  const [title, detail] = headlineAndDetail(announcement, t);
  const name = line(announcement.session.title || basename(announcement.session.cwd), 50);
  return { title, body: detail ? `${name}\n${line(detail, 160)}` : name };
}
