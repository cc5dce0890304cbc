"""Accounts, and what an admin sets for the whole site."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from judge.schemas.fields import Flag, RequestBody, Text

RoleName = Literal["admin", "organiser", "entrant"]


class Account(BaseModel):
    name: str
    display_name: str
    role: RoleName
    admin: bool


class AccountList(BaseModel):
    users: list[Account]


class NewDisplayName(RequestBody):
    display_name: Text = Field(description="What leaderboards show: 1 to 60 characters.", examples=["Ada"])


class PasswordChange(RequestBody):
    model_config = ConfigDict(json_schema_extra={"x-example-fields": ["old_password"]})

    old_password: Text = Field(default="", description="Needed unless the account has none.")
    new_password: Text = Field(description="8 to 256 characters.")


class Consent(RequestBody):
    password: Text = ""
    name: Text = Field(default="", description="The account's name, in place of a password if it has none.")


class NewToken(RequestBody):
    label: Text = Field(description="Tells it from your others: at most 60 characters.", examples=["laptop"])


class TokenInfo(BaseModel):
    id: int
    label: str
    created_at: datetime


class IssuedToken(TokenInfo):
    token: str = Field(description="It is shown this once.")


class TokenList(BaseModel):
    tokens: list[TokenInfo] = Field(description="Newest first.")


class IdentityInfo(BaseModel):
    id: int
    issuer: str
    subject: str
    email: str = Field(description="Empty unless the provider vouched for it.")
    roster_id: str
    created_at: datetime


class SignInMethods(BaseModel):
    password: bool = Field(description="Whether the account has one.")
    email: str | None = Field(description="Where a reset link goes.")
    identities: list[IdentityInfo] = Field(description="The linked accounts at OpenID providers.")


class NewRole(RequestBody):
    role: RoleName


class NewPassword(BaseModel):
    name: str
    password: str = Field(description="It is shown this once.")


class SiteInfo(BaseModel):
    signup_open: bool


class SiteChange(RequestBody):
    signup_open: Flag
