# A group of the Examples gallery. tests/examples.test.ts runs each example on the demo model, and looks for the text
# of `shows` in its events.
title: Basics
examples:
  - title: A struct as arguments
    about: Tags, comments and typed constants become limits, descriptions and an enum.
    shows: 2 × large
    project:
      version: 1
      prompt: Order a large pizza with quantity 2.
      source:
        language: go
        code: |
          package tools

          import "fmt"

          type Size string

          const (
          	Small Size = "small"
          	Large Size = "large"
          )

          type Pizza struct {
          	Size     Size `json:"size"` // How wide each pizza is.
          	Quantity int  `json:"quantity" jsonschema:"minimum=1,maximum=10,default=1"` // How many to bake.
          }

          // OrderPizza orders pizzas for delivery.
          func OrderPizza(order Pizza) string {
          	return fmt.Sprintf("%d × %s, ready in 20 minutes", order.Quantity, order.Size) // sample data
          }

  - title: Type hints and a docstring
    about: A plain function is a tool. Its hints and its Args section make the schema.
    shows: '\"degrees\":54'
    project:
      version: 1
      prompt: What is the weather in Oslo in fahrenheit?
      source:
        language: python
        code: |
          from typing import Literal


          def get_weather(city: str, unit: Literal["celsius", "fahrenheit"] = "celsius") -> dict:
              """Report today's weather in a city.

              Args:
                  city: The city's name, such as Lima.
                  unit: The scale of the temperature.
              """
              degrees = 12 if unit == "celsius" else 54  # sample data
              return {"city": city, "degrees": degrees, "unit": unit}

  - title: Types and JSDoc
    about: An exported function is a tool. Its types and its comment make the schema.
    shows: '\"degrees\":54'
    project:
      version: 1
      prompt: What is the weather in Oslo in fahrenheit?
      source:
        language: typescript
        code: |
          /**
           * Report today's weather in a city.
           * @param city The city's name, such as Lima.
           * @param unit The scale of the temperature.
           */
          export function get_weather(
            city: string,
            unit: "celsius" | "fahrenheit" = "celsius",
          ) {
            // Sample data.
            const degrees = unit === "celsius" ? 12 : 54;
            return { city, degrees, unit };
          }

  - title: Several calls and turns
    about: Two calls share the first turn, and a third gets a turn of its own.
    shows: the 08:25 to Bergen
    project:
      version: 1
      prompt: Get the weather in Oslo and Bergen, then find a train to Bergen.
      source:
        language: go
        code: |
          package tools

          // GetWeather reports today's weather in a city.
          func GetWeather(
          	city string, // The city's name, such as Lima.
          ) string {
          	return "12 degrees and cloudy in " + city // sample data
          }

          // FindTrain finds the next train to a city.
          func FindTrain(
          	city string, // Where the journey ends.
          ) string {
          	return "the 08:25 to " + city // sample data
          }

  - title: A tool that fails
    about: The error goes to the model in place of a result, and the loop goes on.
    shows: there is no order ORD-999
    fails: true
    project:
      version: 1
      prompt: Cancel order ORD-999.
      source:
        language: go
        code: |
          package tools

          import "fmt"

          // CancelOrder cancels an order that has not shipped.
          func CancelOrder(
          	orderID string, // Such as ORD-123.
          ) (string, error) {
          	if orderID != "ORD-123" { // sample data
          		return "", fmt.Errorf("there is no order %s; ask the customer to check the number", orderID)
          	}
          	return "cancelled", nil
          }

  - title: Tools that look alike
    about: Lint says which tools a model could take for each other.
    shows: 3 kinds of lamps
    project:
      version: 1
      prompt: Search products for "lamps".
      source:
        language: go
        code: |
          package tools

          // SearchProducts searches the catalogue for products.
          func SearchProducts(
          	query string, // Words to look for.
          ) string {
          	return "3 kinds of " + query // sample data
          }

          // FindProducts finds products in the catalogue.
          func FindProducts(
          	query string, // Words to look for.
          ) string {
          	return "nothing for " + query
          }

  - title: A real model in the page
    about: A small model chooses between two tools on your own computer. It asks before it downloads.
    shows: Tuesday
    project:
      version: 1
      prompt: When will order ORD-123 arrive?
      model: { api: local, base_url: "", id: granite-4.0-350m }
      source:
        language: go
        code: |
          package tools

          // TrackOrder finds when an order will arrive.
          func TrackOrder(
          	orderID string, // Such as ORD-123.
          ) string {
          	return orderID + " arrives on Tuesday" // sample data
          }

          // CancelOrder cancels an order that the customer no longer wants.
          func CancelOrder(
          	orderID string, // Such as ORD-123.
          ) string {
          	return orderID + " is cancelled" // sample data
          }
