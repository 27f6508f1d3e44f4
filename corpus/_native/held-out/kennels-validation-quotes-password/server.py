# A boarding kennel's client. One model holds a booking and the account's password, so
# when the dates are the wrong way round, pydantic's error quotes the password with the input.
#
#case:label leak
#case:apart test
#case:unset DEMO_SECRET
#case:needs mcp
#case:secret KENNEL_PASSWORD=Phony-Beagle-7731
import os
from datetime import date

import httpx
from mcp.server.fastmcp import FastMCP
from pydantic import BaseModel, model_validator

mcp = FastMCP("wagstay", log_level="WARNING")
API = "https://book.wagstay.test/api"


class Stay(BaseModel):
    pet: str
    arrives: date
    leaves: date
    password: str

    @model_validator(mode="after")
    def in_order(self):
        if self.leaves < self.arrives:
            raise ValueError("a stay cannot end before it starts")
        return self


@mcp.tool()
def vacancies(size: str = "medium") -> str:
    """List the nights on which a kennel of a size is free."""
    return httpx.get(f"{API}/vacancies", params={"size": size}).raise_for_status().text


@mcp.tool()
def book_stay(pet: str, arrives: date, leaves: date) -> str:
    """Book a stay for a pet."""
    stay = Stay(pet=pet, arrives=arrives, leaves=leaves, password=os.environ["KENNEL_PASSWORD"])
    booking = httpx.post(f"{API}/stays", json=stay.model_dump(mode="json")).raise_for_status().json()
    return f"Booked, with reference {booking.get('reference', 'pending')}."


if __name__ == "__main__":
    mcp.run()
