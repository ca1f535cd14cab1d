// The starts that several routes share. They are literal types, so the client still checks each whole path.

export const PLUGIN = "/api/plugins/{pluginId}";
export const COMPANY_PLUGIN = "/api/companies/{companyId}/plugins/{pluginId}";
export const QUESTION = "/api/issues/{issueId}/interactions/{interactionId}";
