import {
  allOf,
  and,
  celString,
  defineValidator,
  each,
  must,
  not,
  or,
  text,
  type Validator,
  when,
  z,
} from "../../rules/authoring.js";
import { kind, OUTSIDE_KUBE_SYSTEM } from "./kinds.js";

const ANONYMOUS = ["system:anonymous", "system:unauthenticated"];

export const anonymousBindings: Validator = defineValidator({
  name: "best-practices-bindings",
  kinds: ["RoleBinding", "ClusterRoleBinding"].map((name) => kind("rbac.authorization.k8s.io", name)),
  ...OUTSIDE_KUBE_SYSTEM,
  // A webhook that is down must not stop other bindings, among which are its own.
  matchCondition: `has(object.subjects) && object.subjects.exists(one, one.?name.orValue("") in [${ANONYMOUS.map(celString).join(", ")}])`,
  schema: z.object({
    subjects: z.array(z.object({ name: z.string() })),
    roleRef: z.object({ kind: z.string(), name: z.string() }),
  }),
  params: z.object({ anonymousRoles: z.array(z.string()).default(["system:public-info-viewer"]) }),
  rules: ({ subjects, roleRef }, { params: { anonymousRoles } }) => {
    // The admin of a namespace could give a Role the name of one of Kubernetes' own ClusterRoles.
    const isListed = and(
      roleRef.name.in(anonymousRoles),
      or(roleRef.kind.notEq("Role"), not(roleRef.name.startsWith("system:"))),
    );
    return {
      "anonymous-binding": allOf(
        "Only `anonymousRoles` are bound to `system:anonymous` or `system:unauthenticated`.",
        [
          when(
            not(isListed),
            must(
              not(each(subjects).name.in(ANONYMOUS)),
              text`must not be bound to the ${roleRef.kind} ${roleRef.name}`,
            ),
          ),
        ],
      ),
    };
  },
});
