import { loadSettings } from "../../src/engine/settings.ts";
import { enrol } from "../../src/engine/store/keys.ts";
import { openStore } from "../../src/engine/store/open.ts";

/** The sandbox's store as one machine sees it, in this process. Two machines may go by one `name`. */
export async function machine(space, home, { name = home, enrolled = false, ...options } = {}) {
  const person = space.person(home, { OVERTOYOU_NAME: name });
  const context = person.context(options);
  const settings = await loadSettings({}, context);
  const own = enrolled ? await enrol(settings, context) : {};
  return { ...person, ...own, context, settings, store: await openStore(settings, context) };
}
