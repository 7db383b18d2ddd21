import { chosenProvider, providersFailure, providerViews, shownProvider, showsProviders, tallyOf } from "./providers";

export function ProvidersButton() {
  return (
    <button
      type="button"
      class="providers"
      title="Show the tools as each provider would get them"
      aria-pressed={showsProviders.value}
      onClick={() => (showsProviders.value = !showsProviders.value)}
    >
      Providers
    </button>
  );
}

/** A button for each provider, which says at a glance whether it takes the tools. */
export function ProviderChoice() {
  if (!showsProviders.value) return null;
  return (
    <fieldset class="provider-choice" aria-label="Show the tools as sent to">
      {providerViews.value.map(({ title, tools }) => {
        const marks = tools.flatMap((tool) => tool.marks);
        return (
          <button
            key={title}
            type="button"
            aria-pressed={title === shownProvider.value?.title}
            onClick={() => (chosenProvider.value = title)}
          >
            {title}{" "}
            <small class={marks.some(({ effect }) => effect === "refused") ? "refused" : "ignored"}>
              {tallyOf(marks)}
            </small>
          </button>
        );
      })}
      <p class={providersFailure.value ? "failure" : "quiet"}>
        {providersFailure.value ||
          (shownProvider.value
            ? "The rules come from docs, source code and public reports. Nothing is sent to find out."
            : "Loading…")}
      </p>
    </fieldset>
  );
}
