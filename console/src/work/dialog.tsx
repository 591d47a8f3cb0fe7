import { Alert, Anchor, Button, type ButtonProps, Modal } from '@mantine/core';
import { useDisclosure, useMediaQuery } from '@mantine/hooks';
import {
  createContext,
  createElement,
  type JSXElementConstructor,
  type ReactElement,
  type ReactNode,
  use,
  useEffect,
  useState,
} from 'react';
import { Link, useLocation } from 'react-router';
import { firstClick } from '../ui/buttons';
import { ActionForm, type ActionFormProps } from './action-form';
import { Draft, dropDraft, partOf, partsOf, SENT } from './draft';
import { keep, kept, useKept, useKeptNames } from './kept';

type Form = JSXElementConstructor<never>;

/** An open dialog, as it is kept. */
interface Opened {
  form: string;
  /** What the page showed when it was opened, which is what the form acts on. */
  props: object;
  title: string;
  /** The heading of its page. */
  page: string;
  wide?: boolean;
}

const forms = new Map<string, Form>();

/** Gives forms the names by which an open dialog finds its own after a reload. Their props must be plain JSON. */
export function registerForms(named: Record<string, Form>): void {
  for (const [name, form] of Object.entries(named)) forms.set(name, form);
}

function nameOf(type: unknown): string {
  const [name] = [...forms].find(([, form]) => form === type) ?? [];
  if (!name) throw new Error("A dialog's form must be given to registerForms.");
  return name;
}

/** Each address has at most one dialog, and the address is the name of its draft. */
function useAddress(): string {
  const { pathname, search } = useLocation();
  return pathname + search;
}

const isTouched = (address: string, names?: string[]) => partsOf(address, names).length > 0;

function shut(address: string): void {
  keep(address, undefined);
  dropDraft(address);
}

interface DialogProps extends ButtonProps {
  label: string;
  title?: string;
  wide?: boolean;
  children: ReactElement<object>;
}

/** A button that opens a form. The form lives in `OpenDialog`, so it stays when the page changes under it. */
export function Dialog({ label, title = label, wide, children, ...button }: DialogProps) {
  const address = useAddress();
  const form = nameOf(children.type);
  const open = () => {
    dropDraft(address);
    const page = document.querySelector('h1')?.textContent ?? '';
    keep(address, { form, props: children.props, title, page, wide } satisfies Opened);
  };
  return (
    <Button {...button} onClick={firstClick(open)}>
      {label}
    </Button>
  );
}

interface Controls {
  asking: boolean;
  onAsk: () => void;
  onKeep: () => void;
  /** Closes it, or shows `result` in the form's place. */
  finish: (result?: ReactNode) => void;
}

const Controls = createContext<Controls | null>(null);

export function useClose(): () => void {
  const { finish } = use(Controls)!;
  return () => finish();
}

function DialogAt({ address }: { address: string }) {
  const opened = useKept(address) as Opened | undefined;
  const form = opened && (forms.get(opened.form) as JSXElementConstructor<object> | undefined);
  // Not kept, since it may hold a secret.
  const [ended, setEnded] = useState<Opened & { result: ReactNode }>();
  const [asking, question] = useDisclosure();
  const phone = useMediaQuery('(max-width: 47.99em)');
  useEffect(
    () => () => {
      if (!isTouched(address)) shut(address);
    },
    [address],
  );

  function finish(result?: ReactNode) {
    setEnded(result && opened ? { ...opened, result } : undefined);
    question.close();
    shut(address);
  }
  const onAsk = () => (isTouched(address) ? question.toggle() : finish());
  const shown = ended ?? (form && opened);
  return (
    <Modal
      opened={shown !== undefined}
      onClose={onAsk}
      title={shown?.title}
      size={shown?.wide ? 'xl' : 'md'}
      fullScreen={phone}
      // The second click of a double click lands outside.
      closeOnClickOutside={false}
      closeButtonProps={{ 'aria-label': 'Close' }}
      transitionProps={{ duration: 120, exitDuration: 0 }}
      overlayProps={{ backgroundOpacity: 0.4 }}
      styles={{ title: { fontWeight: 600, fontSize: '1rem' } }}
    >
      <Draft value={address}>
        <Controls value={{ asking, onAsk, onKeep: question.close, finish }}>
          {ended?.result ?? (form && createElement(form, opened.props))}
        </Controls>
      </Draft>
    </Modal>
  );
}

export function OpenDialog() {
  const address = useAddress();
  return <DialogAt key={address} address={address} />;
}

/** Leads back to the dialogs that were left on other pages with something in them. */
export function Unfinished() {
  const here = useAddress();
  const names = useKeptNames();
  const left = names.filter((name) => /^\/.*$/.test(name) && name !== here && isTouched(name, names));
  if (left.length === 0) return null;
  return (
    <Alert color="orange" role="note" className="screen-only" maw={1200} mx="auto" mb="md" py="xs">
      {left.map((address) => {
        const { title, page } = kept(address) as Opened;
        return (
          <div key={address}>
            <Anchor component={Link} to={address} c="inherit" underline="always">
              {title.includes(page) ? title : `${page}: ${title}`}
            </Anchor>{' '}
            {names.includes(partOf(address, SENT)) ? 'was sent, and no answer came.' : 'is not saved yet.'}
          </div>
        );
      })}
    </Alert>
  );
}

interface DialogFormProps<Data> extends ActionFormProps<Data> {
  /** Shown in place of the form once it has worked. Without it, the dialog closes. */
  result?: (data: Data) => ReactNode;
}

export function DialogForm<Data>({ result, ...form }: DialogFormProps<Data>) {
  const { finish, ...leaving } = use(Controls)!;
  return (
    <ActionForm
      {...form}
      onDone={(data) => {
        finish(result?.(data));
        form.onDone?.(data);
      }}
      leaving={{ ...leaving, label: 'Cancel', onDiscard: finish }}
    />
  );
}
