import { Alert, Code } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useParams } from 'react-router';
import { api, LIVE_MS, type Reservation, unwrap } from '../api/api';
import { useLocationNames } from '../api/lookups';
import { useCan } from '../api/session';
import { Movements } from '../ledger/movements';
import { Dialog } from '../work/dialog';
import { instant } from '../ui/format';
import { NamedItemLink, pathTo, titleOf, To } from '../ui/links';
import { Card, Facts, Page, Pending, Problem } from '../ui/page';
import { Rows } from '../ui/rows';
import { Countdown } from '../ui/status';
import { toPick, toReturn } from './allocations';
import { AmendForm } from './amend-form';
import { ConfirmForm, ExtendForm, ReleaseForm, ReturnForm, UnfulfilForm } from './forms';
import { FulfilForm } from './fulfil-form';
import { PickList } from './pick-list';
import { isMissingUnits, isOpen, ReservationStatus } from './summary';

const BACK: [string, string] = ['Reservations', '/reservations'];
const OUTCOMES = [
  ['fulfilled', 'Shipped'],
  ['returned', 'Returned'],
  ['released', 'Released'],
  ['shortfall', 'Short'],
  ['backordered', 'Backordered'],
] as const;

function Actions({ reservation }: { reservation: Reservation }) {
  const can = useCan();
  const { status } = reservation;
  return (
    <>
      {can.admin && isOpen(reservation) && (
        <Dialog label="Release" variant="default" wide>
          <ReleaseForm reservation={reservation} />
        </Dialog>
      )}
      {!can.admin && can.warehouse && isOpen(reservation) && isMissingUnits(reservation) && (
        <Dialog label="Release missing units" variant="default" wide>
          <ReleaseForm reservation={reservation} missing />
        </Dialog>
      )}
      {can.admin && status === 'confirmed' && (
        <Dialog label="Amend" variant="default" wide>
          <AmendForm reservation={reservation} />
        </Dialog>
      )}
      {can.admin && status === 'held' && (
        <Dialog label="Extend" variant="default">
          <ExtendForm reservation={reservation} />
        </Dialog>
      )}
      {can.admin && (status === 'held' || status === 'expired') && !reservation.refundDue && (
        <Dialog label="Mark as paid">
          <ConfirmForm reservation={reservation} />
        </Dialog>
      )}
      {can.warehouse && !reservation.sale && toReturn(reservation).length > 0 && (
        <Dialog label="Undo shipment" variant="default" wide>
          <UnfulfilForm reservation={reservation} />
        </Dialog>
      )}
      {can.warehouse && toReturn(reservation).length > 0 && (
        <Dialog label="Return" variant="default" wide>
          <ReturnForm reservation={reservation} />
        </Dialog>
      )}
      {can.warehouse && status === 'confirmed' && toPick([reservation]).length > 0 && (
        <Dialog label="Fulfil" wide>
          <FulfilForm reservation={reservation} />
        </Dialog>
      )}
    </>
  );
}

function Lines({ reservation: { lines } }: { reservation: Reservation }) {
  return (
    <Card title="Lines">
      <Rows
        rows={lines}
        pageSize={25}
        keyOf={({ sku }) => sku}
        columns={[
          { label: 'Item', cell: ({ sku }) => <NamedItemLink sku={sku} /> },
          { label: 'Ordered', count: (line) => line.quantity },
          ...OUTCOMES.map(
            ([key, label]) =>
              lines.some((line) => line[key] > 0) && {
                label,
                count: (line: Reservation['lines'][number]) => line[key],
              },
          ),
          lines.some((line) => line.expectedOn) && {
            label: 'Expected',
            kind: 'short',
            cell: (line) => line.expectedOn,
          },
        ]}
      />
    </Card>
  );
}

export default function ReservationPage() {
  const { id = '' } = useParams();
  const placeOf = useLocationNames();
  const { data: reservation, error } = useQuery({
    queryKey: ['reservation', id],
    queryFn: () => unwrap(api.getReservation(id)),
    refetchInterval: LIVE_MS,
  });
  if (!reservation) return <Pending title="Reservation" back={BACK} error={error} />;
  const { status, reference, createdAt, expiresAt, customer, metadata } = reservation;
  const picks = toPick([reservation]);
  return (
    <Page
      title={titleOf(id, reference)}
      back={BACK}
      badges={<ReservationStatus of={reservation} />}
      about={
        <>
          Created {instant(createdAt)}
          {status === 'held' && (
            <>
              {' '}
              · expires in <Countdown to={expiresAt!} />
            </>
          )}
        </>
      }
      actions={<Actions reservation={reservation} />}
    >
      <Problem error={error} />
      {reservation.refundDue && (
        <Alert color="red" title="Refund the payment">
          It was paid after the hold had expired and its stock had gone. Nothing will ship.
        </Alert>
      )}
      <Lines reservation={reservation} />
      {[...new Set(picks.map(({ location }) => location))].map((location) => (
        <Card key={location} title={`${status === 'held' ? 'Held at' : 'Pick from'} ${placeOf(location)}`}>
          <PickList units={picks.filter((units) => units.location === location)} />
        </Card>
      ))}
      <Card title="History">
        <Movements filters={{ reservationId: id }} within="reservation" />
      </Card>
      <Card title="Details">
        <Facts
          of={[
            ['Id', id],
            ['Customer', customer && <To to={pathTo('/reservations', { customer })}>{customer}</To>],
            ['Deadline', expiresAt && instant(expiresAt)],
          ]}
        />
        {Object.keys(metadata).length > 0 && (
          <Code block p="md" aria-label="Metadata">
            {JSON.stringify(metadata, null, 2)}
          </Code>
        )}
      </Card>
    </Page>
  );
}
