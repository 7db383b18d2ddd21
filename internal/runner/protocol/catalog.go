package protocol

// Catalog describes the built-in toolkits to a person who is choosing among them.
type Catalog struct {
	Toolkits []CatalogEntry `json:"toolkits"`
	// CommonOptions are those that every toolkit takes.
	CommonOptions []CatalogOption `json:"common_options"`
	Keys          []ServiceKey    `json:"keys"`
}

// CatalogEntry is one built-in toolkit.
type CatalogEntry struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	// Needs completes the sentence "It needs …", and Note gives the particulars.
	Needs string `json:"needs"`
	Note  string `json:"note,omitempty"`
	// Keys names the service keys that it can use.
	Keys      []string `json:"keys,omitempty"`
	HasSample bool     `json:"has_sample,omitempty"`
	// Tools are all that it can offer.
	Tools   []string        `json:"tools"`
	Options []CatalogOption `json:"options"`
}

// CatalogOption is one option of a toolkit. Type is a type of JSON Schema.
type CatalogOption struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Description string `json:"description"`
	Default     any    `json:"default,omitempty"`
}

// ServiceKey is a secret that toolkits look for by name.
type ServiceKey struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}
