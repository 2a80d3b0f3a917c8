import { autocompletion } from "@codemirror/autocomplete";
import { PostgreSQL, type SQLNamespace, sql } from "@codemirror/lang-sql";
import { Compartment } from "@codemirror/state";
import { basicSetup, EditorView } from "codemirror";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import { THEME } from "./theme";

interface SqlEditorProps {
  label: string;
  describedBy: string;
  /** The editor owns the text from then on. */
  initialText: string;
  /** Tables and their columns, to complete names from. */
  names?: SQLNamespace;
  onChange(text: string): void;
}

const language = new Compartment();
const dialect = (schema?: SQLNamespace): ReturnType<typeof sql> =>
  sql({ dialect: PostgreSQL, upperCaseKeywords: true, schema, defaultSchema: "public" });

/** Tab is left to the browser, so the keyboard is never trapped. */
export function SqlEditor({ label, describedBy, initialText, names, onChange }: SqlEditorProps): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);
  const report = useEffectEvent(onChange);

  const create = useEffectEvent(
    (parent: HTMLElement): EditorView =>
      new EditorView({
        parent,
        doc: initialText,
        extensions: [
          basicSetup,
          THEME,
          // Nothing is chosen until an arrow key is pressed, so Enter after a word is still a new line.
          autocompletion({ selectOnOpen: false, icons: false }),
          language.of(dialect()),
          EditorView.lineWrapping,
          EditorView.contentAttributes.of({
            "aria-label": label,
            "aria-describedby": describedBy,
            tabindex: "0",
          }),
          EditorView.updateListener.of(({ docChanged, state }) => docChanged && report(state.doc.toString())),
        ],
      }),
  );

  useEffect(() => {
    if (!frame.current) return;
    const created = create(frame.current);
    editor.current = created;
    return () => created.destroy();
  }, []);

  useEffect(() => editor.current?.dispatch({ effects: language.reconfigure(dialect(names)) }), [names]);

  return <div ref={frame} className="min-h-64" />;
}
