import type { TransitionFragment } from 'backstage-plugin-fleetpulse-common';
import { statusLabel } from '../model/format';
import { Aside, Note, Rows } from './layout';
import { Age } from './Live';

const BRIEF_ROWS = 3;

/** Takes the log's order and shows the newest first. The past gets no colour. */
export function Transitions(props: { transitions: TransitionFragment[]; brief?: boolean }) {
  if (props.transitions.length === 0) return <Note>No recent transitions.</Note>;
  return (
    <Rows
      label="Recent transitions"
      rows={[...props.transitions].reverse()}
      keyOf={({ id }) => id}
      limit={props.brief ? BRIEF_ROWS : undefined}
      columns={[
        { title: 'Transition', cell: describe },
        {
          title: 'Of',
          cell: ({ subjectName, clusterName }) => (
            <>
              {subjectName}
              {clusterName !== subjectName && <Aside>{clusterName}</Aside>}
            </>
          ),
        },
        {
          title: 'Why',
          wraps: true,
          cell: ({ reason, message }) => (props.brief ? reason : message || reason),
        },
        { title: 'When', cell: ({ at }) => <Age of={at} /> },
      ]}
    />
  );
}

function describe({ from, to }: TransitionFragment): string {
  if (to === null) return 'Removed';
  if (from === null) return `First seen ${to.toLowerCase()}`;
  return from === to ? `Still ${to.toLowerCase()}` : `${statusLabel(from)} → ${statusLabel(to)}`;
}
