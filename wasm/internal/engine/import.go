package engine

// Imported is what could be read of someone's tool definitions.
type Imported struct{}

func importTools(string) Imported { return Imported{} }
