import { rememberedKeys, serviceKeys, setServiceKey } from "../../document/service-keys";
import { CheckField, Field } from "../ui/fields";

interface Props {
  /** The name under which loupe.js is given it. */
  name: string;
  label: string;
  hint: string;
  /** Makes it a text of several lines, with this placeholder. */
  example?: string;
  fault?: string;
}

export function SecretField({ name, example, ...labelled }: Props) {
  const value = serviceKeys.value[name] ?? "";
  const remember = rememberedKeys.value.includes(name);
  const onInput = (event: { currentTarget: { value: string } }) =>
    setServiceKey(name, event.currentTarget.value, remember);
  return (
    <>
      <Field {...labelled}>
        {(attributes) => {
          const shared = { ...attributes, value, onInput, class: "mono", autocomplete: "off", spellcheck: false };
          return example ? (
            <textarea {...shared} rows={2} placeholder={example} />
          ) : (
            <input {...shared} type="password" />
          );
        }}
      </Field>
      <CheckField
        label={`Remember ${labelled.label} in this browser`}
        checked={remember}
        onChange={(on) => setServiceKey(name, value, on)}
      />
    </>
  );
}
