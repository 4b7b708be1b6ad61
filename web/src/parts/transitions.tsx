import { present, request } from '../api/client.ts';
import {
  TransitionsDocument,
  type TransitionsQuery,
  type TransitionsQueryVariables,
} from '../api/generated.ts';
import type { SightChange } from '../live/connection.ts';
import { useQuery } from '../live/query.ts';
import { clusterHref, subjectHref } from '../route.ts';
import { kindName } from '../text/kinds.ts';
import { WORD } from '../text/statuses.ts';
import { Status } from './status.tsx';
import { Place, Why } from './subject-table.tsx';
import { Time } from './time.tsx';

export type Transition = NonNullable<TransitionsQuery['healthTransitions']>['nodes'][number];

/** A page of the log, newest first. */
export function useTransitions(variables: TransitionsQueryVariables) {
  return useQuery(variables, async (signal) => {
    const answer = await request(TransitionsDocument, variables, signal);
    const { nodes, pageInfo } = present(answer.healthTransitions);
    return { nodes: nodes.toReversed(), pageInfo };
  });
}

interface FeedProps {
  entries: readonly (Transition | SightChange)[];
  /** For the history of one subject, which need not be named on each line. */
  anonymous?: boolean;
}

export function Feed({ entries, anonymous }: FeedProps) {
  return (
    <div class="feed-frame">
      <ol class={anonymous ? 'feed anonymous' : 'feed'}>
        {entries.map((entry) => (
          <li key={entry.id}>
            <Time at={entry.at} />
            {'subjectId' in entry ? (
              <TransitionLine transition={entry} anonymous={anonymous} />
            ) : (
              <SightLine change={entry} />
            )}
          </li>
        ))}
      </ol>
    </div>
  );
}

function TransitionLine({
  transition,
  anonymous,
}: {
  transition: Transition;
  anonymous?: boolean;
}) {
  const { from, to, subjectKind, clusterName, namespace } = transition;
  return (
    <>
      <span class="feed-change">
        {to === null ? <span class="tag">Removed</span> : <Status status={to} />}{' '}
        <small>{from === null ? 'first seen' : from === to ? 'still' : `from ${WORD[from]}`}</small>
      </span>
      {!anonymous && (
        <span class="feed-subject">
          <a href={subjectHref(transition.subjectId)}>{transition.subjectName}</a>{' '}
          <small>
            {kindName(subjectKind)}
            {subjectKind !== 'CLUSTER' && clusterName !== null && (
              <>
                {' in '}
                <Place clusterName={clusterName} namespace={namespace} />
              </>
            )}
          </small>
        </span>
      )}
      <Why reason={transition.reason} message={transition.message} />
    </>
  );
}

function SightLine({ change: { stale, clusterName, reason } }: { change: SightChange }) {
  return (
    <>
      <span class="feed-change">
        <span class="tag">{stale ? 'Sight lost' : 'Sight regained'}</span>
      </span>
      <span class="feed-subject">
        <a href={clusterHref(clusterName)}>{clusterName}</a> <small>Cluster</small>
      </span>
      <Why
        reason={reason}
        message={stale ? 'What rests on it is stale' : 'What rests on it is fresh again'}
      />
    </>
  );
}
